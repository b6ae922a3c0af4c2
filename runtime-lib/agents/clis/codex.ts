import type { AgentCli, PermissionMode } from "../cli.js";
import { at, flag, inlinedPrompt, parseEvent, sumAt, textAt } from "../events.js";
import { QUESTION_SERVER, QUESTION_TOOL, questionServerCommand } from "../question-server.js";

const SANDBOXES: Partial<Record<PermissionMode, string>> = {
  plan: "read-only",
  acceptEdits: "workspace-write",
  bypassPermissions: "danger-full-access",
};

/** A JSON string or array of strings is TOML too. */
const setting = (key: string, value: string | string[] | undefined) =>
  value === undefined ? [] : ["--config", `${key}=${JSON.stringify(value)}`];

export const codex: AgentCli = {
  programs: ["codex"],
  cumulative: "tokens",

  launch(request) {
    const { conversation, format } = request;
    const sandbox = request.allowedTools?.length === 0 ? "read-only" : SANDBOXES[request.permissionMode ?? "default"];
    const [server, ...serverArgs] = questionServerCommand();
    const isStrict = format?.mode === "strict";
    const args = [
      ...["exec", "--json", "--skip-git-repo-check"],
      // Unlike other CLIs, it forgets the model and the effort between calls. All flags go before `resume`.
      ...flag("--model", request.model),
      ...setting("model_reasoning_effort", request.effort),
      ...(sandbox ? ["--sandbox", sandbox, ...setting("approval_policy", "never")] : []),
      ...(sandbox === "workspace-write" ? request.extraFolders.flatMap((folder) => ["--add-dir", folder]) : []),
      ...(request.takesQuestions
        ? [
            ...setting(`mcp_servers.${QUESTION_SERVER}.command`, server),
            ...setting(`mcp_servers.${QUESTION_SERVER}.args`, serverArgs),
            // Otherwise the model learns of the tool only if it searches for one.
            ...setting(`mcp_servers.${QUESTION_SERVER}.omit_tools_from`, ["deferred"]),
          ]
        : []),
      ...(isStrict ? ["--output-schema", request.attach("schema.json", JSON.stringify(format.schema))] : []),
      ...(request.extraArgs ?? []),
      ...flag("resume", conversation),
      "-",
    ];
    return { args, stdin: inlinedPrompt({ ...request, format: isStrict ? undefined : format }) };
  },

  read(line, reply) {
    const event = parseEvent(line);
    const type = at(event, "type");
    if (type === "thread.started") reply.conversation = textAt(event, "thread_id");
    // An `error` event by itself may only announce a retry.
    if (type === "turn.failed") reply.error = textAt(event, "error.message") ?? "The turn failed.";
    if (type === "turn.completed") {
      reply.text = reply.draft ?? "";
      const cached_tokens = sumAt(event, "usage.cached_input_tokens");
      reply.usage = {
        input_tokens: sumAt(event, "usage.input_tokens"),
        output_tokens: sumAt(event, "usage.output_tokens"),
        cached_tokens,
      };
    }
    if (type !== "item.completed") return undefined;
    const kind = textAt(event, "item.type") ?? "";
    if (kind === "mcp_tool_call" && at(event, "item.tool") === QUESTION_TOOL)
      reply.question = at(event, "item.arguments");
    if (kind !== "agent_message") return /^(reasoning|error)$/.test(kind) ? undefined : { tool: kind };
    reply.draft = textAt(event, "item.text") ?? "";
    return { said: reply.draft };
  },
};
