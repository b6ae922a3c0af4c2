// Workflows of one call to something outside the script. What they call takes no time to start.
import type { RequestListener } from "node:http";
import { skill, step } from "./markdown.js";
import type { Sized, Workload } from "./workload.js";

export const oneServiceCall: Sized = () => {
  const steps = [step("post", "tool", "tool: slack.post_message", 'with: { channel: C1, text: "Done." }')];
  const reply = { ok: true, ts: "1700000000.1", channel: "C1" };
  return skill({ steps, output: "steps.post.ts.length" }, reply.ts.length, {
    servers: async (stage) => ({ SLACK_API_URL: await stage.server(reply), SLACK_BOT_TOKEN: "xoxb-benchmark" }),
  });
};

const ANSWER = { n: 42 };

const MCP_RESULTS: Record<string, object> = {
  initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "m", version: "1" } },
  "tools/list": { tools: [{ name: "ping", inputSchema: { type: "object" } }] },
  "tools/call": { content: [], structuredContent: ANSWER },
};

/** The SDK numbers its requests from 0. */
const STDIO_SERVER = `while read -r line; do case $line in
${Object.entries(MCP_RESULTS)
  .map(([method, result], id) => `*'"${method}"'*) echo '${JSON.stringify({ jsonrpc: "2.0", id, result })}' ;;`)
  .join("\n")}
esac; done`;

const httpServer: RequestListener = async (request, response) => {
  const { id, method } = JSON.parse(Buffer.concat(await request.toArray()).toString());
  const result = MCP_RESULTS[method];
  if (!result) return void response.writeHead(202).end();
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(`event: message\ndata: ${JSON.stringify({ jsonrpc: "2.0", id, result })}\n\n`);
};

function calling(tool: string, frontmatter: string, more?: Partial<Workload>): Workload {
  const steps = [step("ping", "tool", `tool: ${tool}`, "out: { n: number }")];
  return skill({ frontmatter, steps, output: "steps.ping.n" }, ANSWER.n, more);
}

const onServer = (settings: object, more?: Partial<Workload>) =>
  calling("mcp.m.ping", `mcp_servers: { m: ${JSON.stringify(settings)} }`, more);

export const mcpOnStdio: Sized = () => onServer({ command: "sh", args: ["-c", STDIO_SERVER] });

export const mcpOverHttp: Sized = () =>
  onServer(
    { url: `\${MCP_URL}` },
    { servers: async (stage) => ({ MCP_URL: await stage.serve(httpServer), RUNEFLOW_ENV_ALLOWLIST: "MCP_URL" }) },
  );

export const customTool: Sized = () =>
  calling("shop.ping", "", {
    files: { "runtime.js": `export default { tools: { "shop.ping": () => (${JSON.stringify(ANSWER)}) } };` },
    buildFlags: ["--runtime", "runtime.js"],
  });
