// The protocol's side of `wfc mcp`. No code of a workflow runs in this process, so stdout holds messages alone.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../../runtime-lib/errors.js";
import { STDERR, writeLine } from "../../runtime-lib/script/streams.js";
import { suggest } from "../diagnostics/define.js";
import { SKILLS_FOLDER } from "../frontends/usual-paths.js";
import { packageVersion } from "../package-root.js";
import { watchFiles } from "../watch/files.js";
import { Globs } from "../watch/globs.js";
import { generalTools, type ServedTool, type Settings, skillTools } from "./tools.js";

/** Resolves when the client has gone or `signal` is aborted, and every run has stopped. */
export async function serve(settings: Settings, signal: AbortSignal): Promise<void> {
  const general = generalTools(settings);
  // Reading every skill takes long, so a call goes by the last reading, until a skill changes or the name is not in it.
  let known = general;
  const readTools = () => {
    known = [...general, ...skillTools(settings, general)];
    return known;
  };
  const calls = new Set<Promise<unknown>>();
  const warn = (error: unknown) => writeLine(STDERR, `wfc mcp: ${messageOf(error)}`);
  // The high-level server takes schemas only as Zod, and a skill's are JSON Schema.
  const server = new Server(
    { name: "wfc", version: packageVersion() },
    {
      capabilities: { tools: { listChanged: true } },
      debouncedNotificationMethods: ["notifications/tools/list_changed"],
    },
  );
  server.onerror = warn;

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: readTools().map(({ definition }) => definition) }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, request) => {
    const isNamed = ({ definition }: ServedTool) => definition.name === params.name;
    const tool = known.find(isNamed) ?? readTools().find(isNamed);
    if (!tool) {
      const names = known.map(({ definition }) => definition.name);
      // An `McpError` has its code in its message, and the client would add it once more.
      const error = new Error(`There is no tool ${params.name}. ${suggest(params.name, names)}`);
      throw Object.assign(error, { code: ErrorCode.InvalidParams });
    }
    const progressToken = params._meta?.progressToken;
    let lines = 0;
    const progress = (message: string) => {
      if (progressToken === undefined) return;
      const notice = { progressToken, progress: ++lines, message };
      request.sendNotification({ method: "notifications/progress", params: notice }).catch(warn);
    };
    const call = tool
      .call(params.arguments ?? {}, { signal: request.signal, progress })
      .catch((error: unknown) => ({ content: [{ type: "text" as const, text: messageOf(error) }], isError: true }))
      .finally(() => calls.delete(call));
    calls.add(call);
    return call;
  });

  const ended = new Promise<unknown>((end) => {
    process.stdin.on("close", end).on("end", end);
    process.stdout.on("error", end);
    signal.addEventListener("abort", end);
    if (signal.aborted) end(undefined);
  });
  await watchFiles(new Globs([SKILLS_FOLDER]), [], {
    changed() {
      known = general;
      if (server.getClientVersion()) server.sendToolListChanged().catch(warn);
    },
    failed: warn,
  });
  await server.connect(new StdioServerTransport());
  await ended;
  // This aborts each request's signal.
  await server.close();
  await Promise.all(calls);
}
