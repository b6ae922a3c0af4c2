import type { AgentAction } from "../../../ir/agent.js";
import { spellDuration } from "../../../support/duration.js";
import { DEFAULT_CLI, DEFAULT_PATIENCE_MS, DEFAULT_POLL_MS, usualPermissionMode } from "../steps/agent.js";
import type { Keys } from "./layout.js";
import { writeSchema } from "./schemas.js";
import type { ValueWriter } from "./values.js";

export function writeAgent(step: AgentAction, values: ValueWriter): Keys {
  const { cli, restarts, exclusive } = step;
  const mode = step.permissionMode?.value;
  const questions = step.questions?.value;
  const unusual = (ms: number, usual: number) => (ms === usual ? undefined : spellDuration(ms));
  return {
    cli: cli.kind === "literal" && cli.value === DEFAULT_CLI ? undefined : values.value(cli),
    program: step.program,
    args: step.extraArgs,
    model: step.model && values.value(step.model),
    price: step.price,
    effort: step.effort?.value,
    subagent: step.subagent?.value,
    permission_mode: mode === usualPermissionMode(cli, step.allowedTools?.value) ? undefined : (mode ?? "inherit"),
    allowed_tools: step.allowedTools?.value,
    disallowed_tools: step.disallowedTools?.value,
    allowed_hosts: step.allowedHosts?.value,
    allowed_paths: step.allowedPaths,
    committed_paths: step.committedPaths,
    exclusive: exclusive?.length === 0 ? true : exclusive,
    cwd: step.cwd && values.text(step.cwd),
    env: step.env && values.entries(step.env),
    max_turns: step.maxTurns?.value,
    continuations: step.continuations,
    restarts: restarts && {
      times: restarts.times,
      delay: restarts.delayMs === undefined ? undefined : spellDuration(restarts.delayMs),
      on: restarts.on,
    },
    questions: questions && {
      ask: questions.ask,
      check: questions.check,
      source: questions.source && values.text(questions.source),
      exclude_login: questions.excludeLogin,
      poll: unusual(questions.pollMs, DEFAULT_POLL_MS),
      timeout: unusual(questions.timeoutMs, DEFAULT_PATIENCE_MS),
    },
    summaries: step.summaries,
    conversation: step.conversation && values.value(step.conversation),
    system_prompt: step.systemPrompt && values.text(step.systemPrompt),
    prompt: values.text(step.prompt),
    input: step.input && values.value(step.input),
    schema: step.schema && writeSchema(step.schema.json),
  };
}
