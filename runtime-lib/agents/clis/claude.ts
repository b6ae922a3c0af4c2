import { LONGEST_ARGUMENT } from "../../processes/command.js";
import type { Activity, AgentCli, AgentRequest, Reply } from "../cli.js";
import { at, flag, inlinedPrompt, listAt, numberAt, parseEvent, sumAt, textAt } from "../events.js";
import { QUESTION_SERVER, QUESTION_TOOL, questionServerCommand } from "../question-server.js";

/** Its own tool for questions. Versions that offer it without a terminal refuse the call, and report that. */
const OWN_QUESTION = "AskUserQuestion";
const QUESTION = `mcp__${QUESTION_SERVER}__${QUESTION_TOOL}`;

export const claude: AgentCli = {
  programs: ["claude"],
  cumulative: "usd",
  trustsResult: true,
  finishesAfterAsking: true,

  launch(request) {
    const { conversation, systemPrompt = "", format } = request;
    // It ignores a system prompt for a conversation that has begun.
    const isInlined = conversation !== undefined || systemPrompt.length > LONGEST_ARGUMENT;
    // A conversation keeps these from one call to the next, but not the effort.
    const opening = [
      ...flag("--model", request.model),
      ...flag("--agent", request.subagent),
      ...flag("--append-system-prompt", isInlined ? undefined : systemPrompt),
    ];
    const args = [
      ...["-p", "--output-format", "stream-json", "--verbose"],
      ...flag("--resume", conversation),
      ...(request.isFollowUp ? [] : opening),
      ...flag("--effort", request.effort === "minimal" ? "low" : request.effort),
      ...flag("--permission-mode", request.permissionMode),
      ...toolFlags(request),
      ...flag("--max-turns", request.maxTurns),
      ...flag("--json-schema", format && JSON.stringify(format.schema)),
      ...request.extraFolders.flatMap((folder) => ["--add-dir", folder]),
      ...(request.extraArgs ?? []),
    ];
    const stdin = inlinedPrompt({ ...request, format: undefined, systemPrompt: isInlined ? systemPrompt : undefined });
    // It refuses to start inside another of its own sessions, which it tells by this variable.
    return { args, stdin, env: { CLAUDECODE: "" } };
  },

  read(line, reply) {
    const event = parseEvent(line);
    const asking = listAt(event, "message.content").find((part) => at(part, "name") === QUESTION);
    reply.question ??= at(asking, "input");
    if (at(event, "type") !== "result") return readMessage(event, reply);
    readResult(event, reply);
    reply.structured = at(event, "structured_output");
    const input_tokens = sumAt(
      event,
      "usage.input_tokens",
      "usage.cache_read_input_tokens",
      "usage.cache_creation_input_tokens",
    );
    reply.usage = {
      input_tokens,
      output_tokens: sumAt(event, "usage.output_tokens"),
      usd: numberAt(event, "total_cost_usd"),
    };
    for (const denial of listAt(event, "permission_denials")) {
      const tool = textAt(denial, "tool_name") ?? "a tool";
      if (tool === OWN_QUESTION) reply.question ??= at(denial, "tool_input.questions.0") ?? at(denial, "tool_input");
      else if (tool !== QUESTION) reply.denied = [...(reply.denied ?? []), tool];
    }
    return undefined;
  },
};

function toolFlags({ allowedTools, disallowedTools, takesQuestions }: AgentRequest): string[] {
  // `--allowedTools` only approves tools in advance. `--tools` is what takes the others away.
  const offered = allowedTools?.map((tool) => tool.replace(/\(.*/s, "")).filter((tool) => !tool.startsWith("mcp__"));
  const [command, ...args] = questionServerCommand();
  const servers = { mcpServers: { [QUESTION_SERVER]: { command, args, alwaysLoad: true } } };
  return [
    ...flag("--allowedTools", allowedTools?.join(",")),
    ...(offered ? ["--tools", [...new Set(offered)].join(",")] : []),
    ...(offered && offered.length === allowedTools?.length ? ["--strict-mcp-config"] : []),
    ...flag("--disallowedTools", disallowedTools?.join(",")),
    ...(takesQuestions ? ["--mcp-config", JSON.stringify(servers), "--allowed-tools", QUESTION] : []),
  ];
}

/** Cursor's events have this shape too. */
export function readMessage(event: unknown, reply: Reply): Activity | undefined {
  reply.conversation = textAt(event, "session_id") ?? reply.conversation;
  const part = at(event, "type") === "assistant" ? listAt(event, "message.content").at(-1) : undefined;
  const [tool, said] = [textAt(part, "name"), textAt(part, "text")];
  return tool ? { tool } : said ? { said } : undefined;
}

/** An API error comes with `subtype: "success"`, so `is_error` decides where it is given. */
export function readResult(event: unknown, reply: Reply): void {
  const subtype = textAt(event, "subtype") ?? "success";
  reply.conversation = textAt(event, "session_id") ?? reply.conversation;
  reply.text = textAt(event, "result") ?? "";
  if (at(event, "is_error") === true || subtype !== "success")
    reply.error = reply.text || listAt(event, "errors").join("\n") || subtype;
}
