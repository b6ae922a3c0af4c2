// What `wfc tools` runs, in a process of its own, to ask modules and servers for their tools.
import { type ComposioSettings, describeTool } from "../composio/api.js";
import { COMPOSIO_KEY } from "../composio/names.js";
import { expandComposio } from "../composio/tool.js";
import { Environment } from "../environment.js";
import { messageOf } from "../errors.js";
import { randomWord } from "../journal/runs.js";
import { closeServers } from "../mcp/connections.js";
import { httpServer, stdioServer } from "../mcp/declared.js";
import type { HttpSettings, StdioSettings } from "../mcp/server.js";
import { listMcpTools } from "../mcp/tool.js";
import { divertStdout } from "../script/authored-code.js";
import { STDERR, STDOUT, writeLine } from "../script/streams.js";
import { field } from "../values.js";
import { TRAITS } from "./current-call.js";
import { serving } from "./families.js";
import type { Caller, ToolEntry } from "./foreign-tools.js";
import { loadModule } from "./load.js";

/** Where one workflow's tools come from. */
export interface Inquiry {
  servers?: Record<string, StdioSettings | HttpSettings>;
  composio?: { settings: ComposioSettings; used: string[] };
  /** The module is asked too. These are the tools that steps name. */
  module?: { used: string[] };
}

/** Prints a list of tools for each inquiry, and ends the process. */
export async function discover(inquiries: Inquiry[], load: () => Promise<unknown>): Promise<never> {
  divertStdout();
  const keys = [{ variable: COMPOSIO_KEY, provider: "composio" }];
  const environment = new Environment({ name: "", inputs: [], keys });
  const controller = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(signal, () => controller.abort(new Error("Stopped.")));
  const say = (line: string) => writeLine(STDERR, environment.secrets.redact(line));
  const caller: Caller = {
    environment,
    signal: controller.signal,
    timeoutMs: undefined,
    family: { mark: randomWord(), leaders: [] },
    adopt() {},
    log() {},
    notice: say,
  };
  let exitCode = 0;
  try {
    const found = await Promise.all(inquiries.map((inquiry) => answer(inquiry, load, caller)));
    writeLine(STDOUT, environment.secrets.redact(JSON.stringify(found)));
  } catch (error) {
    say(`error: ${messageOf(error)}`);
    exitCode = 1;
  }
  await closeServers(environment);
  process.exit(exitCode);
}

async function answer({ servers = {}, composio, module }: Inquiry, load: () => Promise<unknown>, caller: Caller) {
  const declared = Object.entries(servers).map(([name, settings]) =>
    "url" in settings ? httpServer(name, settings) : stdioServer(name, settings),
  );
  for (const server of declared) server.admit?.(caller.environment);
  const settings = composio?.used.length ? expandComposio(composio.settings, caller.environment) : {};
  const found = await Promise.all([
    ...declared.map((server) => listMcpTools(server, caller)),
    ...(composio?.used ?? []).map((name) => describeTool(name, settings, caller)),
    module ? toolsOfModule(load, module.used, caller) : [],
  ]);
  return found.flat();
}

async function toolsOfModule(load: () => Promise<unknown>, used: string[], caller: Caller): Promise<ToolEntry[]> {
  const { tools, entries, plugins } = await loadModule(load);
  const described = new Map(entries.map((entry) => [entry.name, entry]));
  try {
    const found = Array.from(tools, async ([name, handler]): Promise<ToolEntry[]> => {
      const served = used.filter((tool) => serving(tools, tool) === handler);
      const { describe, isAlias } = TRAITS.get(handler) ?? {};
      const asked = (await describe?.(caller, served)) ?? [];
      return asked.length > 0 || isAlias ? asked : [{ ...field(handler, "entry"), ...described.get(name), name }];
    });
    return (await Promise.all(found)).flat().map((entry) => ({ ...entry, fromModule: true }));
  } finally {
    await Promise.allSettled(plugins.map(async (plugin) => plugin.close?.()));
  }
}
