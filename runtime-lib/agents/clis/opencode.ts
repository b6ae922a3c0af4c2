import { isRecord } from "../../values.js";
import type { AgentCli, AgentRequest } from "../cli.js";
import { at, flag, inlinedPrompt, parseEvent, sumAt, textAt } from "../events.js";
import { QUESTION_SERVER, QUESTION_TOOL, questionServerCommand } from "../question-server.js";

const QUESTION = `${QUESTION_SERVER}_${QUESTION_TOOL}`;

export const opencode: AgentCli = {
  programs: ["opencode"],

  launch(request) {
    const { conversation } = request;
    const args = [
      // An inherited PWD would win over the folder that it is started in.
      ...["run", "--format", "json", "--dir", request.cwd],
      // Without a title it spends a model call on making one up.
      ...(conversation ? ["--session", conversation] : ["--title", "wfc"]),
      // Of these three, a session remembers only the model.
      ...flag("--model", request.isFollowUp ? undefined : request.model),
      ...flag("--variant", request.effort),
      ...flag("--agent", request.subagent),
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
        if (/rejected permission/.test(textAt(event, "part.state.error") ?? ""))
          reply.denied = [...(reply.denied ?? []), tool];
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
function configuration(request: AgentRequest): unknown {
  const own = asRecord(parseEvent(request.env.OPENCODE_CONFIG_CONTENT ?? "{}"));
  const rules = rulesOf(request);
  const restricted = (settings: Record<string, unknown>) => {
    const { permission } = settings;
    const inherited = typeof permission === "string" ? [["*", permission]] : Object.entries(asRecord(permission));
    // The last rule that matches wins.
    const earlier = inherited.filter(([tool]) => !rules.some(([ruled]) => ruled === tool));
    return { ...settings, permission: Object.fromEntries([...earlier, ...rules]) };
  };
  // An agent's own rules outrank the general ones, which hold for the agents that it starts.
  const name = request.subagent ?? textAt(own, "default_agent") ?? "build";
  const agents = asRecord(own.agent);
  const server = { [QUESTION_SERVER]: { type: "local", command: questionServerCommand(), enabled: true } };
  return {
    ...own,
    ...(rules.length > 0 && { ...restricted(own), agent: { ...agents, [name]: restricted(asRecord(agents[name])) } }),
    ...(request.takesQuestions && { mcp: { ...asRecord(own.mcp), ...server } }),
  };
}

const asRecord = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});

type Rule = [tool: string, verdict: unknown];

function rulesOf(request: AgentRequest): Rule[] {
  const { allowedTools, disallowedTools = [], permissionMode, extraFolders, takesQuestions } = request;
  // `edit` is the permission for all tools that write.
  const rules = (tools: string[], verdict: unknown) =>
    tools.map((tool): Rule => [/^(write|multiedit|patch)$/i.test(tool) ? "edit" : tool.toLowerCase(), verdict]);
  const folders = Object.fromEntries(extraFolders.map((folder) => [`${folder}/*`, "allow"]));
  return [
    ...(allowedTools ? [...rules(["*"], "deny"), ...rules(allowedTools, "allow")] : []),
    ...rules(takesQuestions ? [QUESTION] : [], "allow"),
    ...rules([...disallowedTools, ...(permissionMode === "plan" ? ["edit", "bash"] : [])], "deny"),
    ...rules(extraFolders.length > 0 ? ["external_directory"] : [], folders),
  ];
}
