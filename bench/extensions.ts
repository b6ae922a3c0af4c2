import { timeOnce } from "./measure.js";
import { againstNode, type Row } from "./rows.js";
import type { Stage } from "./stage.js";
import { markdown } from "./workloads.js";

const RESULTS = {
  initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: "m", version: "1" } },
  "tools/list": { tools: [{ name: "ping", inputSchema: { type: "object" } }] },
  "tools/call": { content: [], structuredContent: { ok: true } },
};

/** A server that takes no time to start. The SDK numbers its requests from 0. */
const SERVER = `while read -r line; do case $line in
${Object.entries(RESULTS)
  .map(([method, result], id) => `*'"${method}"'*) echo '${JSON.stringify({ jsonrpc: "2.0", id, result })}' ;;`)
  .join("\n")}
esac; done`;

const calling = (tool: string, frontmatter = "") =>
  markdown(frontmatter, [`step ping type=tool {\n  tool: ${tool}\n  out: { ok: boolean }\n}`]);

const onServer = (settings: object) => calling("mcp.m.ping", `mcp_servers: { m: ${JSON.stringify(settings)} }`);

async function overHttp(stage: Stage) {
  const url = await stage.serve(async (request, response) => {
    const { id, method } = JSON.parse(Buffer.concat(await request.toArray()).toString());
    const result = RESULTS[method as keyof typeof RESULTS];
    if (!result) return void response.writeHead(202).end();
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`event: message\ndata: ${JSON.stringify({ jsonrpc: "2.0", id, result })}\n\n`);
  });
  return againstNode(stage, await stage.script(onServer({ url })), 4);
}

async function customTool(stage: Stage) {
  const folder = stage.folder({ "runtime.js": 'export default { tools: { "shop.ping": () => ({ ok: true }) } };' });
  const build = stage.wfc("build", calling("shop.ping"), "skill.md", "--runtime", `${folder}/runtime.js`);
  await timeOnce(build);
  return againstNode(stage, { cwd: build.cwd, args: ["skill.mjs"] }, 2.5);
}

export const EXTENSION_ROWS: Row[] = [
  [
    "script: one MCP call, on stdio",
    async (stage) => againstNode(stage, await stage.script(onServer({ command: "sh", args: ["-c", SERVER] })), 4),
  ],
  ["script: one MCP call, over HTTP", overHttp],
  ["script: one tool of a runtime module", customTool],
];
