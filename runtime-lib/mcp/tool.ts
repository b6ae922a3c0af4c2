import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import {
  type Caller,
  effectOf,
  envelopeOf,
  isHarmlessTwice,
  type ToolEntry,
  type ToolUse,
  toolError,
  withinTime,
} from "../extensions/foreign-tools.js";
import { didYouMean } from "../nearest.js";
import type { Tool } from "../steps/tool.js";
import { field, text, type Untyped } from "../values.js";
import { type Connected, withServer } from "./connections.js";
import { callError, httpStatusOf } from "./errors.js";
import type { McpServer } from "./server.js";

const fullNameOf = (server: McpServer, name: string, prefix = "mcp") => `${prefix}.${server.name}.${name}`;

export function mcpTool(server: McpServer, name: string, use: ToolUse = {}): Tool<Untyped> {
  return {
    name: fullNameOf(server, name),
    effect: effectOf(use),
    run: (input, attempt) => callMcpTool(server, name, input, attempt, use),
  };
}

export function callMcpTool(server: McpServer, name: string, input: unknown, caller: Caller, use: ToolUse) {
  const fullName = fullNameOf(server, name);
  const call = (signal: AbortSignal, mayRenew: boolean): Promise<unknown> =>
    withServer(server, caller, signal, async (connected) => {
      const { link, client } = connected;
      const tool = await toolNamed(name, server, connected);
      signal.throwIfAborted();
      let result: CallToolResult;
      try {
        result = await client.callTool(name, input, signal);
      } catch (error) {
        const hasExpired = httpStatusOf(error) === 404 && link.transport.sessionId !== undefined;
        if (!hasExpired || !mayRenew)
          throw callError(fullName, server, link, error, Boolean(use.isRepeatable) || isHarmlessTwice(tool));
        // The call was not taken up, and the protocol has the client begin a new session.
        connected.retire();
        return call(signal, false);
      }
      return resultOf(fullName, result, use.wants ?? (tool.outputSchema ? "structured" : "envelope"));
    });
  return withinTime(caller, ({ signal }) => call(signal, true));
}

async function toolNamed(name: string, server: McpServer, connected: Connected) {
  // A server may add tools as it goes.
  if (!connected.tools.has(name)) connected.tools = await connected.client.listTools();
  const tool = connected.tools.get(name);
  if (tool) return tool;
  const hint = didYouMean(name, connected.tools.keys()) || " `wfc tools sync` lists those that it has.";
  throw toolError(`The MCP server ${server.name} has no tool ${name}.${hint}`, { permanent: true });
}

/** Throws if the tool reports an error. */
export function resultOf(name: string, result: unknown, wants: ToolUse["wants"]): unknown {
  const envelope = envelopeOf(result);
  const structured: unknown = field(result, "structuredContent");
  if (!envelope.isError) return wants === "structured" && structured ? structured : envelope;
  const said = envelope.content.flatMap((part) => field(part, "text") ?? []).join("\n");
  throw toolError(`${name} failed: ${said.trim() || text(structured) || "it gave no reason"}`);
}

export function listMcpTools(server: McpServer, caller: Caller, prefix?: string): Promise<ToolEntry[]> {
  return withServer(server, caller, caller.signal, async ({ tools }) =>
    Array.from(tools.values(), ({ name, description, inputSchema, outputSchema, annotations }) => ({
      name: fullNameOf(server, name, prefix),
      description,
      inputSchema,
      outputSchema,
      annotations,
    })),
  );
}
