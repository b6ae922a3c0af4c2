// What a runtime module offers, as far as its text tells.
import { composioNames } from "../../runtime-lib/composio/names.js";
import type { ToolEntry } from "../../runtime-lib/extensions/foreign-tools.js";
import { isRecord } from "../../runtime-lib/values.js";
import { PROVIDERS } from "../builtins/providers.js";
import { TOOLS } from "../builtins/tools.js";
import { EXTENSIONS, REGISTRY } from "../bundling/runtime-modules.js";
import type { Certainty } from "../ir/extensions.js";
import { dataOf, evaluateExports, Fields, fieldOf, Routine, UNKNOWN, type Value } from "./evaluate.js";

export interface Names {
  known: Map<string, Certainty>;
  /** There may be others. */
  isOpen: boolean;
}

export interface Offer {
  tools: Names;
  llms: Names;
  entries: ToolEntry[];
  /** The tools that are an MCP server's or Composio's. */
  adapted: Map<string, "server" | "composio">;
  /** Why it can be no runtime module. */
  fault?: string;
}

/** A handler that wfc has made. */
class Made extends Routine {
  constructor(
    readonly by: "server" | "composio" | "definition",
    readonly entry?: Value,
  ) {
    super();
  }
}

const handlers = (names: Iterable<string>, by?: Made["by"]) =>
  new Fields(new Map(Array.from(names, (name) => [name, by ? new Made(by) : new Routine()])));

function serverPlugin([settings]: Value[]): Value {
  const [name, prefix = "mcp"] = [fieldOf(settings, "serverName"), fieldOf(settings, "prefix")];
  if (typeof name !== "string" || typeof prefix !== "string") return UNKNOWN;
  return Fields.of({ tools: handlers([`${prefix}.${name}.*`], "server") });
}

function composioPlugin([settings]: Value[]): Value {
  const [toolkits, tools, prefix] = ["toolkits", "tools", "prefix"].map((key) => dataOf(fieldOf(settings, key)));
  if (prefix === UNKNOWN) return UNKNOWN;
  const isNames = (names: unknown): names is string[] | undefined =>
    names === undefined || (Array.isArray(names) && names.every((name) => typeof name === "string"));
  const chosen = isNames(toolkits) && isNames(tools) ? { toolkits, tools } : {};
  return Fields.of({ tools: handlers(composioNames(chosen, prefix?.toString()), "composio") });
}

/** A provider that stands under its own name is no change. */
const DEFAULT_LLMS = handlers(PROVIDERS.keys());

const MAKERS = new Map<string, (args: Value[]) => Value>([
  ["createDefaultRuntime", () => Fields.of({ llms: new Fields().add(DEFAULT_LLMS) })],
  ["defineTool", ([definition]) => new Made("definition", definition)],
  ["createMcpClientPlugin", serverPlugin],
  ["createMcpHttpClientPlugin", serverPlugin],
  ["createComposioClientPlugin", composioPlugin],
]);

export function offerOf(code: string): Offer {
  const exports = evaluateExports(code, (from, name) => {
    const family = [...TOOLS.keys()].filter((tool) => tool.startsWith(`${name}.`));
    if (REGISTRY.includes(from)) return new Routine(() => handlers(family));
    return EXTENSIONS.includes(from) ? new Routine(MAKERS.get(name)) : UNKNOWN;
  });
  const runtime = exports.known.has("default") ? exports.known.get("default") : exports;
  const plugins = fieldOf(runtime, "plugins") ?? [];
  const suppliers: Value[] = [...(Array.isArray(plugins) ? plugins : [UNKNOWN as Value]), runtime];
  const merged = (key: string) => suppliers.reduce<Fields>((all, one) => all.add(fieldOf(one, key)), new Fields());
  const [tools, llms] = [merged("tools"), merged("llms")];
  const made = [...tools.known].flatMap(([name, handler]) => (handler instanceof Made ? { name, handler } : []));
  return {
    tools: namesOf(tools),
    llms: namesOf(llms),
    entries: [
      ...made.flatMap(({ name, handler }) => (handler.entry ? entryOf(handler.entry, name) : [])),
      ...suppliers.flatMap((supplier) => itemsOf(fieldOf(supplier, "toolRegistry")).flatMap((item) => entryOf(item))),
    ],
    adapted: new Map(
      made.flatMap(({ name, handler: { by } }) => (by === "server" || by === "composio" ? [[name, by]] : [])),
    ),
    fault: faultOf(runtime),
  };
}

function namesOf({ known, isOpen }: Fields): Names {
  const own = [...known].filter(([name, value]) => value !== undefined && value !== DEFAULT_LLMS.known.get(name));
  return {
    known: new Map(own.map(([name, value]) => [name, value instanceof Routine ? "surely" : "perhaps"])),
    isOpen,
  };
}

const itemsOf = (value: Value): Value[] =>
  value instanceof Fields ? [...value.known.values()] : Array.isArray(value) ? value : [];

/** A schema that is not known in full is left out. */
function entryOf(value: Value, name = fieldOf(value, "name")): ToolEntry[] {
  if (typeof name !== "string") return [];
  const [description, inputSchema, outputSchema, annotations] = [
    "description",
    "inputSchema",
    "outputSchema",
    "annotations",
  ]
    .map((key) => dataOf(fieldOf(value, key)))
    .map((part) => (part === UNKNOWN ? undefined : part));
  return [
    {
      name,
      description: description?.toString(),
      inputSchema,
      outputSchema,
      annotations: isRecord(annotations) ? annotations : undefined,
    },
  ];
}

const PARTS = ["tools", "llms", "hooks", "plugins", "toolRegistry"];

function faultOf(runtime: Value): string | undefined {
  if (runtime === UNKNOWN) return undefined;
  if (runtime instanceof Routine) return "its default export is a function, and not what that returns";
  if (!(runtime instanceof Fields)) return "its default export is not an object";
  const isEmpty = runtime.known.size > 0 && PARTS.every((key) => fieldOf(runtime, key) === undefined);
  return isEmpty ? `it exports none of ${PARTS.join(", ")}` : undefined;
}
