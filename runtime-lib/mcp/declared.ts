// The servers of a workflow's `mcp_servers`. A script holds only the transport that they use.
import type { Environment } from "../environment.js";
import type { Caller } from "../extensions/foreign-tools.js";
import { expandVariables } from "../extensions/variables.js";
import type { HttpSettings, Link, McpServer, StdioSettings } from "./server.js";
import { linkByStdio } from "./stdio.js";

function declared<Settings>(
  name: string,
  settings: Settings,
  link: (settings: Settings, caller: Caller) => Promise<Link>,
): McpServer {
  const expand = (environment: Environment) => expandVariables(settings, environment, `The MCP server ${name}`);
  return { name, admit: expand, link: (caller) => link(expand(caller.environment), caller) };
}

export const stdioServer = (name: string, settings: StdioSettings): McpServer => declared(name, settings, linkByStdio);

export const httpServer = (name: string, settings: HttpSettings): McpServer =>
  declared(name, settings, async (expanded) => (await import("./http.js")).linkByHttp(expanded));
