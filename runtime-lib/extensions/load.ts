import { messageOf, Refusal } from "../errors.js";
import { didYouMean } from "../nearest.js";
import { field, isRecord } from "../values.js";
import type { ToolEntry } from "./foreign-tools.js";
import type { Hooks, ModelHandler, Plugin, Runtime, ToolHandler } from "./types.js";

export interface LoadedModule {
  tools: Map<string, ToolHandler>;
  llms: Map<string, ModelHandler>;
  hooks: Hooks;
  plugins: Plugin[];
  entries: ToolEntry[];
}

const HOOKS = ["beforeStep", "afterStep", "onStepError"];

/** Evaluates the module, and merges its plugins into it: a later one wins, and the module over all. */
export async function loadModule(load: () => Promise<unknown>): Promise<LoadedModule> {
  try {
    const exported = await load();
    const runtime = requireObject<Runtime>(await (field(exported, "default") ?? exported), "Its default export");
    const { plugins: promised = [], hooks = {} } = runtime;
    if (!Array.isArray(promised)) throw new Error("`plugins` must be an array.");
    const plugins = (await Promise.all(promised)).map((plugin) => requireObject<Plugin>(plugin, "Each plugin"));
    const suppliers = [...plugins, runtime];
    // A misspelt guard would guard nothing.
    for (const [name] of functionsIn({ ...hooks }, "hooks")) {
      const hint = HOOKS.includes(name) ? "" : didYouMean(name, HOOKS);
      if (hint) throw new Error(`There is no hook ${name}.${hint}`);
    }
    return {
      tools: new Map(suppliers.flatMap(({ tools }) => functionsIn(tools, "tools"))),
      llms: new Map(suppliers.flatMap(({ llms }) => functionsIn(llms, "llms"))),
      hooks,
      plugins,
      entries: suppliers.flatMap(({ toolRegistry: given = [] }) =>
        given instanceof Map ? [...given.values()] : Object.values(given),
      ),
    };
  } catch (error) {
    throw new Refusal(`The runtime module cannot be loaded: ${messageOf(error)}`);
  }
}

function requireObject<T>(value: unknown, subject: string): T {
  if (!isRecord(value)) throw new Error(`${subject} must be an object.`);
  return value as T;
}

function functionsIn<Handler>(handlers: Record<string, Handler> | undefined, key: string): [string, Handler][] {
  const given = Object.entries(requireObject<Record<string, Handler>>(handlers ?? {}, `\`${key}\``));
  const entries = given.filter(([, handler]) => handler !== undefined);
  const odd = entries.find(([, handler]) => typeof handler !== "function");
  if (odd) throw new Error(`${odd[0]} in \`${key}\` must be a function.`);
  return entries;
}
