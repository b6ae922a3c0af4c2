import { isRecord } from "../../values.js";
import type { AgentCli, AgentRequest } from "../cli.js";
import { at, flag, inlinedPrompt, parseEvent, sumAt, textAt } from "../events.js";
import { QUESTION_SERVER, QUESTION_TOOL, questionServerCommand } from "../question-server.js";

const QUESTION = `${QUESTION_SERVER}_${QUESTION_TOOL}`;

export const opencode: AgentCli = {
  programs: ["opencode"],

  launch(request) {
    const { conversation } = request;
    // Without a title it spends a model call on making one up.
    const opening = [
      ...flag("--model", request.model),
      ...flag("--variant", request.effort),
      ...flag("--agent", request.subagent),
      "--title",
      "wfc",
    ];
    const args = [
      // An inherited PWD would win over the folder that it is started in.
      ...["run", "--format", "json", "--dir", request.cwd],
      ...(conversation ? ["--session", conversation] : opening),
      ...(request.permissionMode === "bypassPermissions" ? ["--auto"] : []),
      ...(request.extraArgs ?? []),
    ];
    return {
      args,
      stdin: inlinedPrompt(request),
      env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(configuration(request)) },
    };
  },

  read(line, reply) {
    const event = parseEvent(line);
    reply.conversation = textAt(event, "sessionID") ?? reply.conversation;
    switch (at(event, "type")) {
      case "text":
        reply.draft = textAt(event, "part.text") ?? "";
        return { said: reply.draft };
      case "tool_use": {
        const tool = textAt(event, "part.tool") ?? "tool";
        if (tool === QUESTION && at(event, "part.state.status") === "completed")
          reply.question = at(event, "part.state.input");
        return { tool };
      }
      case "step_finish": {
        // There is no result event. A last step that ends in tool calls was cut short, as by a refused permission.
        reply.text = at(event, "part.reason") === "tool-calls" ? undefined : (reply.draft ?? "");
        if (at(event, "part.reason") === "length") reply.error = "The answer was cut off at the token limit.";
        const { input_tokens = 0, output_tokens = 0, usd = 0 } = reply.usage ?? {};
        reply.usage = {
          input_tokens:
            input_tokens + sumAt(event, "part.tokens.input", "part.tokens.cache.read", "part.tokens.cache.write"),
          output_tokens: output_tokens + sumAt(event, "part.tokens.output", "part.tokens.reasoning"),
          usd: usd + sumAt(event, "part.cost"),
        };
        return undefined;
      }
      case "error":
        reply.error = textAt(event, "error.data.message") ?? textAt(event, "error.name") ?? "An error occurred.";
        return undefined;
      default:
        return undefined;
    }
  },
};

/** Tool filters and MCP servers have no flags. They go on top of what the user's own variable holds. */
function configuration({
  env,
  allowedTools,
  disallowedTools = [],
  permissionMode,
  extraFolders,
  takesQuestions,
}: AgentRequest): unknown {
  const parsed = parseEvent(env.OPENCODE_CONFIG_CONTENT ?? "{}");
  const own = isRecord(parsed) ? parsed : {};
  // `edit` is the permission for all tools that write.
  const rules = (tools: string[], verdict: string) =>
    tools.map((tool) => [/^(write|multiedit|patch)$/i.test(tool) ? "edit" : tool.toLowerCase(), verdict]);
  // The last rule that matches wins.
  const added = Object.fromEntries([
    ...(allowedTools
      ? [["*", "deny"], ...rules([...allowedTools, ...(takesQuestions ? [QUESTION] : [])], "allow")]
      : []),
    ...rules([...disallowedTools, ...(permissionMode === "plan" ? ["edit", "bash"] : [])], "deny"),
    ...(extraFolders.length > 0
      ? [["external_directory", Object.fromEntries(extraFolders.map((folder) => [`${folder}/*`, "allow"]))]]
      : []),
  ]);
  const inherited = Object.entries(isRecord(own.permission) && !allowedTools ? own.permission : {}).filter(
    ([tool]) => !(tool in added),
  );
  const server = { [QUESTION_SERVER]: { type: "local", command: questionServerCommand(), enabled: true } };
  return {
    ...own,
    ...(Object.keys(added).length > 0 && { permission: { ...Object.fromEntries(inherited), ...added } }),
    ...(takesQuestions && { mcp: { ...Object(own.mcp), ...server } }),
  };
}
