// Plugins for MCP servers and Composio. Making one starts nothing, so their tools go by families, such as `mcp.docs.*`.
import { type ComposioSettings, describeTool, executeTool, userOf } from "../composio/api.js";
import { COMPOSIO_KEY, composioNames, slugOf, toolkitOf } from "../composio/names.js";
import type { HttpSettings, McpServer, StdioSettings } from "../mcp/server.js";
import { linkByStdio } from "../mcp/stdio.js";
import { callMcpTool, listMcpTools, resultOf } from "../mcp/tool.js";
import { field, text, type Untyped } from "../values.js";
import { currentCall, withTraits } from "./current-call.js";
import { envelopeOf, type ToolEntry, toolError } from "./foreign-tools.js";
import type { Plugin, StepContext, ToolHandler } from "./types.js";

interface Named {
  serverName: string;
  prefix?: string;
}

function requireTexts(maker: string, settings: object, ...keys: string[]): void {
  const missing = keys.find((key) => typeof field(settings, key) !== "string" || !field(settings, key));
  if (missing) throw new TypeError(`${maker} needs \`${missing}\`.`);
}

/** A family's handler serves the tool that the running step names. */
function stepOfFamily(family: string) {
  const { attempt, tool } = currentCall(family);
  if (!tool?.name.startsWith(family.replace(/\*$/, ""))) throw new Error(`The step does not name a tool of ${family}.`);
  return { attempt, tool };
}

function serverPlugin({ serverName: name, prefix = "mcp" }: Named, link: McpServer["link"]): Plugin {
  const server = { name, link };
  const family = `${prefix}.${name}.`;
  const handler: ToolHandler = (input) => {
    const { attempt, tool } = stepOfFamily(`${family}*`);
    return callMcpTool(server, tool.name.slice(family.length), input, attempt, tool);
  };
  withTraits(handler, { describe: (caller) => listMcpTools(server, caller, prefix) });
  return { name: `mcp:${name}`, tools: { [`${family}*`]: handler } };
}

export async function createMcpClientPlugin(settings: Named & StdioSettings): Promise<Plugin> {
  requireTexts("createMcpClientPlugin", settings, "serverName", "command");
  return serverPlugin(settings, (caller) => linkByStdio(settings, caller));
}

export async function createMcpHttpClientPlugin(settings: Named & HttpSettings): Promise<Plugin> {
  requireTexts("createMcpHttpClientPlugin", settings, "serverName", "url");
  return serverPlugin(settings, async () => (await import("../mcp/http.js")).linkByHttp(settings));
}

type Forward = (call: { server?: string; name: string; input: Untyped } & Omit<StepContext, "runId">) => unknown;

/** Tools that the module lists and calls itself. Each gives the envelope. */
function forwardingPlugin(family: string, tools: ToolEntry[], forward: Forward, server?: string): Plugin {
  const handlerOf = ({ name, description, inputSchema }: ToolEntry) => {
    const handler: ToolHandler = async (input, { step, state }) =>
      resultOf(family + name, await forward({ server, name, input, step, state }), "envelope");
    return Object.assign(handler, { entry: { description, inputSchema } });
  };
  return { tools: Object.fromEntries(tools.map((tool) => [family + tool.name, handlerOf(tool)])) };
}

export function createMcpToolPlugin(settings: Named & { tools?: ToolEntry[]; callTool: Forward }): Plugin {
  requireTexts("createMcpToolPlugin", settings, "serverName");
  const { serverName, prefix = "mcp", tools = [], callTool } = settings;
  return forwardingPlugin(`${prefix}.${serverName}.`, tools, callTool, serverName);
}

export function createComposioToolPlugin(settings: {
  prefix?: string;
  tools?: ToolEntry[];
  executeTool: Forward;
}): Plugin {
  return forwardingPlugin(`${settings.prefix ?? "composio"}.`, settings.tools ?? [], settings.executeTool);
}

/** As much of Composio's SDK as the plugin calls, for a module that brings its own. */
interface ComposioClient {
  tools: { execute(slug: string, body: Untyped): Promise<unknown> };
}

interface ComposioPluginSettings extends ComposioSettings {
  client?: ComposioClient;
  createClient?(
    settings: Pick<ComposioSettings, "apiKey" | "toolkitVersions">,
  ): ComposioClient | Promise<ComposioClient>;
}

export async function createComposioClientPlugin(settings: ComposioPluginSettings = {}): Promise<Plugin> {
  const { apiKey, toolkitVersions, executeDefaults, prefix = "composio", createClient } = settings;
  const isOwnClient = Boolean(settings.client ?? createClient);
  let client: ComposioClient | Promise<ComposioClient> | undefined = settings.client;
  const handlerOf = (offered: string): ToolHandler => {
    const handler: ToolHandler = async (input) => {
      const { attempt, tool } = offered.endsWith("*") ? stepOfFamily(offered) : currentCall(offered);
      const name = offered.endsWith("*") && tool ? tool.name : offered;
      client ??= createClient?.({ apiKey, toolkitVersions });
      if (!client) return executeTool(name, input, settings, attempt, tool);
      const body = { ...executeDefaults, userId: userOf(settings), arguments: input };
      const result = await (await client).tools.execute(slugOf(name, prefix), body);
      if (field(result, "successful") === false) throw toolError(`${name} failed: ${text(field(result, "error"))}`);
      return envelopeOf(result);
    };
    if (isOwnClient) return handler;
    return withTraits(handler, {
      isAlias: !offered.endsWith("*") && toolkitOf(offered, prefix).includes("_"),
      needs: apiKey ? undefined : COMPOSIO_KEY,
      describe: (caller, used) => Promise.all(used.map((name) => describeTool(name, settings, caller))),
    });
  };
  const names = composioNames(settings, prefix);
  return { name: "composio", tools: Object.fromEntries(names.map((name) => [name, handlerOf(name)])) };
}
