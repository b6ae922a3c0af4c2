import type { AgentCli } from "../cli.js";
import { at, flag, inlinedPrompt, numberAt, parseEvent, sumAt } from "../events.js";
import { readMessage, readResult } from "./claude.js";

/** Written from Cursor's CLI reference, and tested against a stand-in only. */
export const cursor: AgentCli = {
  programs: ["cursor-agent"],
  trustsResult: true,

  launch(request) {
    const { conversation, permissionMode } = request;
    const args = [
      ...["-p", "--output-format", "stream-json", "--trust"],
      ...flag("--resume", conversation),
      ...flag("--model", request.isFollowUp ? undefined : request.model),
      ...(permissionMode === "bypassPermissions" ? ["--force"] : []),
      ...(permissionMode === "plan" ? ["--mode", "plan"] : request.allowedTools?.length === 0 ? ["--mode", "ask"] : []),
      ...(request.extraArgs ?? []),
      // The prompt is an argument, and must not read as a flag or as one of the CLI's commands.
      inlinedPrompt(request).replace(/^(?=-|\S+$)/, " "),
    ];
    return { args };
  },

  read(line, reply) {
    const event = parseEvent(line);
    const type = at(event, "type");
    if (type === "tool_call")
      return { tool: Object.keys(Object(at(event, "tool_call")))[0]?.replace(/ToolCall$/, "") ?? "tool" };
    if (type !== "result") return readMessage(event, reply);
    readResult(event, reply);
    const usd = numberAt(event, "total_cost_usd");
    reply.usage = {
      input_tokens: sumAt(event, "usage.inputTokens"),
      output_tokens: sumAt(event, "usage.outputTokens"),
      usd,
    };
    return undefined;
  },
};
