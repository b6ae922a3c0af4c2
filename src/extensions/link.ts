// Finds out where each tool and provider that is not built in comes from, and notes that on its name.
import { dirname } from "node:path";
import { composioNames } from "../../runtime-lib/composio/names.js";
import { namesServing, serving } from "../../runtime-lib/extensions/families.js";
import { nearest } from "../../runtime-lib/nearest.js";
import { shellQuote } from "../../runtime-lib/shell-quote.js";
import { DEFAULT_PROVIDER, PROVIDER_NAMES, PROVIDERS } from "../builtins/providers.js";
import { TOOLS } from "../builtins/tools.js";
import { suggest, suggestion } from "../diagnostics/define.js";
import { type Meaning, toolNamed } from "../diagnostics/mentions.js";
import type { Loader } from "../frontends/loader.js";
import { shorthandOf } from "../frontends/shorthand.js";
import type { Certainty, ToolBinding, ToolOrigin } from "../ir/extensions.js";
import { allSteps, withCallees } from "../ir/walk.js";
import type { StepOf, Workflow } from "../ir/workflow.js";
import { ENVELOPE, resultOfMcpTool } from "./adapted.js";
import { type Entries, entriesOfModule, mergedEntry, readRegistry, readSynced } from "./entries.js";
import type { Names, Offer } from "./offer.js";

/** What is taken of a module that could not be read, so that its tools cause no further errors. */
const ANYTHING: Names = { known: new Map(), isOpen: true };
const NOTHING: Names = { known: new Map(), isOpen: false };

interface Sources {
  workflow: Workflow;
  loader: Loader;
  /** Absent without `--runtime`. */
  offer?: Pick<Offer, "tools" | "llms" | "adapted">;
  /** The module's own word goes before the registry's, and that before what was synced. */
  entries(): Entries[];
}

export async function link(root: Workflow, runtime: string | undefined, loader: Loader): Promise<void> {
  const module =
    runtime === undefined ? undefined : await (await import("./read-module.js")).readModule(runtime, loader);
  const unread = { tools: ANYTHING, llms: ANYTHING, adapted: new Map() };
  const offer = module?.offer ?? (runtime === undefined ? undefined : unread);
  const own = module ? [entriesOfModule(module.offer.entries, module.source, loader.diagnostics)] : [];
  root.runtime = module?.runtime;
  for (const workflow of withCallees(root)) {
    const paths = [...new Set([workflow, root].map(({ span }) => span.source.path))];
    let found: Entries[] | undefined;
    const entries = () => {
      found ??= [
        ...own,
        ...paths.map((path) => readRegistry(dirname(path), loader)),
        ...paths.map((path) => readSynced(path, loader)),
      ];
      return found;
    };
    const { mentions } = loader.diagnostics;
    if (mentions && workflow === root) mentions.ownTools = () => ownTools(entries(), offer?.tools ?? NOTHING);
    for (const step of allSteps(workflow)) {
      if (step.kind === "tool") {
        const { text, span } = step.tool;
        step.tool = { text, span, binding: bindTool(step, { workflow, loader, offer, entries }) };
      }
      if (step.kind !== "llm" || !offer) continue;
      bindProvider(step, offer.llms, loader);
      const { text, inModule } = step.model.provider;
      if (inModule) step.model.provider.shorthand = shorthandOf(step.schema.json);
      const mayFallBack = inModule === "perhaps" && PROVIDERS.has(text);
      if (mayFallBack && !root.runtime?.providers.includes(text)) root.runtime?.providers.push(text);
    }
  }
}

/** For an editor. A module's tool that only takes the place of a built-in one keeps that one's types. */
function ownTools(entries: Entries[], { known }: Names): Meaning[] {
  const offered = [...known.keys()].filter((name) => !name.endsWith("*") && !TOOLS.has(name));
  return Array.from(new Set([...offered, ...entries.flatMap((some) => [...some.keys()])]), (name) => {
    const entry = mergedEntry(name, entries);
    return toolNamed(name, entry?.shape("input")?.type, entry?.shape("output")?.type, entry?.description);
  });
}

function bindProvider(step: StepOf<"llm">, { known, isOpen }: Names, { diagnostics }: Loader): void {
  const { text: name, span } = step.model.provider;
  const isSlip = !PROVIDER_NAMES.includes(name) && nearest(name, PROVIDER_NAMES, 2) !== undefined;
  let has: Certainty | undefined =
    known.get(name) ?? (isOpen && !isSlip && name !== DEFAULT_PROVIDER ? "perhaps" : undefined);
  if (!has && !PROVIDER_NAMES.includes(name)) {
    diagnostics.add("unknown-provider", span, { name, known: [...known.keys(), ...PROVIDER_NAMES] });
    has = "perhaps"; // It has been reported.
  }
  step.model = { ...step.model, provider: { text: name, span, inModule: has } };
}

function bindTool(step: StepOf<"tool">, sources: Sources): ToolBinding | undefined {
  const { text: name } = step.tool;
  const origin = originOf(step, sources);
  if (TOOLS.has(name) && !(origin?.kind === "module" && origin.has === "surely")) return origin && { origin };
  const entry = mergedEntry(name, sources.entries());
  if (!origin)
    return withoutCode(step, sources, entry && { input: entry.shape("input"), output: entry.shape("output") });

  const adapter = origin.kind === "module" ? sources.offer && serving(sources.offer.adapted, name) : origin.kind;
  const binding = { origin, input: entry?.shape("input"), isRepeatable: entry?.isHarmlessTwice || undefined };
  if (adapter === "composio") return { ...binding, output: ENVELOPE };
  if (adapter === "server" && !entry) reportUnsynced(step, sources);
  // What cannot be told from a module's text may be a server's too.
  const mayBeServer =
    adapter === "server" || (name.startsWith("mcp.") && origin.kind === "module" && origin.has === "perhaps");
  const output = entry?.shape("output");
  return { ...binding, ...(mayBeServer ? resultOfMcpTool(step.out, output, entry !== undefined) : { output }) };
}

function originOf({ tool: { text: name } }: StepOf<"tool">, { workflow, offer }: Sources): ToolOrigin | undefined {
  const { known, isOpen } = offer?.tools ?? NOTHING;
  const has = serving(known, name);
  if (has) return { kind: "module", has };
  const { mcpServers = {}, composio } = workflow;
  const family = namesServing(name).find(
    (candidate) => candidate.startsWith("mcp.") && Object.hasOwn(mcpServers, candidate.slice(4, -2)),
  );
  if (family?.endsWith(".*"))
    return { kind: "server", server: family.slice(4, -2), name: name.slice(family.length - 1) };
  if (composio && composioNames(composio).some((offered) => namesServing(name).includes(offered)))
    return { kind: "composio" };
  const isSlip = !TOOLS.has(name) && nearest(name, TOOLS.keys(), 2) !== undefined;
  return isOpen && !isSlip ? { kind: "module", has: "perhaps" } : undefined;
}

/** Nothing at hand has the tool. Gives no binding where the rule for unknown tools has the better words. */
function withoutCode(
  step: StepOf<"tool">,
  { workflow, loader, offer, entries }: Sources,
  shapes: Omit<ToolBinding, "origin"> | undefined,
) {
  const { text: name, span } = step.tool;
  const { mcpServers = {}, composio } = workflow;
  const [, server = "", ...rest] = name.split(".");
  const servers = name.startsWith("mcp.") ? Object.keys(mcpServers) : [];
  const described = shapes ? [] : entries().flatMap((some) => [...some.keys()]);
  const offered = [
    ...(offer?.tools.known.keys() ?? []),
    ...described,
    ...servers.map((own) => ["mcp", own, ...rest].join(".")),
  ];
  const meant = nearest(name, offered, 2);
  let help: string | undefined;
  if (meant !== undefined) help = suggestion(meant);
  else if (composio && name.startsWith("composio.")) help = `Add \`${server}\` to the \`toolkits\` of \`composio\`.`;
  else if (offer && nearest(name, TOOLS.keys(), 2) === undefined) help = "Add it to the `tools` of the runtime module.";
  if (help) loader.diagnostics.add("unknown-tool", span, { name, help });
  return help || shapes ? ({ origin: { kind: "none" }, ...shapes } satisfies ToolBinding) : undefined;
}

function reportUnsynced({ tool, out }: StepOf<"tool">, { workflow, loader, entries, offer }: Sources): void {
  const { text: name, span } = tool;
  const family = name.split(".", 2).join(".");
  const siblings = entries().flatMap((some) => [...some.keys()].filter((other) => other.startsWith(`${family}.`)));
  const command = `wfc tools sync ${shellQuote(workflow.span.source.path)}${offer ? " --runtime MODULE" : ""}`;
  if (siblings.length > 0)
    loader.diagnostics.add("unknown-tool", span, {
      name,
      help: `${suggest(name, siblings)} If the server has changed, run \`${command}\`.`,
    });
  else if (!out) loader.diagnostics.add("untyped-tool", span, { name, command });
}
