// The SDK is evaluated only when a server is needed, and while that server starts.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import {
  type CallToolResult,
  CallToolResultSchema,
  ListToolsResultSchema,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import { LONGEST_TIMER_MS } from "../time.js";
import type { Link } from "./server.js";

/** Long enough for `npx` to fetch the server first. */
const GREETING = { timeout: 3 * 60_000 };

export interface McpClient {
  listTools(): Promise<Map<string, Tool>>;
  callTool(name: string, input: unknown, signal: AbortSignal): Promise<CallToolResult>;
}

/** Makes plain requests. The SDK's `listTools` and `callTool` would compile schemas that steps check anyway. */
export async function greet(link: Link): Promise<McpClient> {
  const client = new Client({ name: "wfc", version: "1" });
  await client.connect(link.transport, GREETING);
  return {
    async listTools() {
      const tools = new Map<string, Tool>();
      const cursors = new Set<string | undefined>();
      for (let cursor: string | undefined; ; ) {
        if (cursors.has(cursor)) throw new Error("Its list of tools goes in a circle.");
        cursors.add(cursor);
        const page = await client.request(
          { method: "tools/list", params: { cursor } },
          ListToolsResultSchema,
          GREETING,
        );
        for (const tool of page.tools) tools.set(tool.name, tool);
        cursor = page.nextCursor;
        if (!cursor) return tools;
      }
    },
    async callTool(name, input, signal) {
      // The SDK never stops listening to a signal, and would cancel a call that has long been answered.
      const call = new AbortController();
      const cancel = () => call.abort(signal.reason);
      const onresumptiontoken = () => {
        link.isResumable = true;
      };
      signal.addEventListener("abort", cancel);
      try {
        const request = { method: "tools/call", params: { name, arguments: input } };
        const options = { signal: call.signal, timeout: LONGEST_TIMER_MS, onresumptiontoken };
        return await client.request(request, CallToolResultSchema, options);
      } finally {
        signal.removeEventListener("abort", cancel);
      }
    },
  };
}
