import type { Expression } from "../../../ir/expressions.js";
import type { StepOf } from "../../../ir/workflow.js";
import { fixedText } from "../../shared/fixed-values.js";
import { loseField, loseOtherLimits, type StepField } from "../../shared/losses.js";
import type { Conversion } from "../../writer.js";
import { whyReserved } from "../agent.js";
import type { Runtime } from "../cascade.js";
import { INNER_GLOBSTAR } from "../globs.js";
import { EFFORTS, RUNTIMES } from "../keys.js";
import type { Draft, Keys } from "./draft.js";
import type { Texts } from "./texts.js";

type Agent = StepOf<"agent">;

/** `questions` and `committedPaths` go under `defaults`. */
const WRITTEN: StepField[] = [
  ...(["cli", "prompt", "systemPrompt", "model", "effort", "subagent", "permissionMode", "extraArgs"] as const),
  ...(["allowedTools", "disallowedTools", "maxTurns", "budget", "allowedPaths", "committedPaths", "env"] as const),
  ...(["questions", "continuations", "restarts", "timeoutMs", "retry", "retryOn", "retryDelayMs", "backoff"] as const),
];
const FIXED = "In flowai, it is a fixed text.";
const FLAG = /^--?[a-z]/i;
/** What the IR's globs have and flowai's lack, unless it is escaped. */
const GLOB_SYNTAX = /[()[\]{}|"]/;

export function writeAgent(step: Agent, texts: Texts, conversion: Conversion): Draft {
  const { lose, workflow } = conversion;
  const fixed = (field: StepField, value: Expression | undefined) => {
    const text = value && fixedText(value, workflow.constants);
    if (value && text === undefined) loseField(lose, step, field, FIXED);
    return text;
  };
  for (const { key, value } of step.env ?? []) {
    const text = fixedText(value, workflow.constants);
    if (text === undefined) lose(value.span, `The variable \`${key.text}\` of \`${step.id}\``, FIXED);
    else texts.env.set(key.text, text);
  }
  const cli = fixed("cli", step.cli) ?? "claude";
  const runtime = RUNTIMES.find((known) => known === cli);
  if (!runtime) loseField(lose, step, "cli", `flowai runs only ${RUNTIMES.join(", ")}.`);
  const effort = EFFORTS.find((known) => known === step.effort?.value);
  if (step.effort && !effort) loseField(lose, step, "effort", "flowai's highest effort is `high`.");
  loseOtherLimits(lose, step, ["maxUsd", "strict"], "A flowai node's budget has only dollars and turns.");
  const budget = { max_usd: step.budget?.maxUsd, max_turns: step.maxTurns?.value };
  return {
    written: WRITTEN,
    cascade: {
      runtime: runtime ?? "claude",
      model: fixed("model", step.model) || undefined,
      effort: step.effort && (effort ?? "high"),
      permission_mode: permissionModeOf(step, runtime, conversion),
      ...toolsOf(step, conversion),
      budget: (budget.max_usd ?? budget.max_turns) ? budget : undefined,
      runtime_args: flagsOf(step, runtime, conversion),
    },
    settings: { max_continuations: step.continuations ?? 0, ...retriesOf(step, conversion) },
    keys: {
      type: "agent",
      agent: step.subagent?.value,
      allowed_paths: globsOf(step, "allowedPaths", conversion),
      system_prompt: step.systemPrompt && texts.text(step.systemPrompt),
      prompt: texts.text(step.prompt),
    },
  };
}

function permissionModeOf(step: Agent, runtime: Runtime | undefined, { lose }: Conversion): string | undefined {
  const mode = step.permissionMode?.value;
  if (mode === "bypassPermissions" || (runtime !== "opencode" && runtime !== "cursor")) return mode;
  if (mode && mode !== "default")
    loseField(lose, step, "permissionMode", `For ${runtime}, flowai has only \`bypassPermissions\`.`);
  return undefined;
}

function toolsOf(step: Agent, { lose }: Conversion): Keys {
  const [allowed, disallowed] = [step.allowedTools?.value, step.disallowedTools?.value];
  if (allowed?.length === 0) loseField(lose, step, "allowedTools", "A flowai agent has at least one tool.");
  if (!allowed?.length) return { disallowed_tools: disallowed?.length ? disallowed : undefined };
  if (disallowed?.length) loseField(lose, step, "disallowedTools", "flowai takes only one list of tools.");
  return { allowed_tools: allowed };
}

function flagsOf(step: Agent, runtime: Runtime | undefined, { lose }: Conversion): Map<string, string> | undefined {
  const { extraArgs: args = [], effort, allowedTools, disallowedTools } = step;
  const whyNot = (flag: string) => whyReserved(flag, { runtime, effort, tools: { allowedTools, disallowedTools } });
  const flags = new Map<string, string>();
  for (let index = 0; index < args.length; index++) {
    const [flag = "", next = ""] = args.slice(index, index + 2);
    const isValue = next !== "" && (!FLAG.test(next) || flags.has(next) || next === flag || whyNot(next));
    if (isValue) index++;
    const why = flag === "" ? "it is empty" : flags.has(flag) ? "it is there already" : whyNot(flag);
    if (why) lose(step.span, `The argument \`${flag}\` of \`${step.id}\``, `It cannot be in \`runtime_args\`: ${why}.`);
    else flags.set(flag, isValue ? next : "");
  }
  return flags.size > 0 ? flags : undefined;
}

/** flowai repeats a failed call, within one attempt. That equals `retry` only where nothing else can fail. */
function retriesOf(step: Agent, { lose }: Conversion): Keys {
  const { restarts, retry = 0, retryOn, backoff, verify, allowedPaths, timeoutMs } = step;
  const isPlain = !(restarts || retryOn || backoff || verify?.length || allowedPaths || timeoutMs);
  const why = "flowai repeats only a call that failed, for whatever reason, at a fixed delay and within one timeout.";
  if (retry > 0 && !isPlain) loseField(lose, step, "retry", why);
  if (restarts?.on) loseField(lose, step, "restarts", why);
  const { times = retry, delayMs = 0 } = restarts ?? { delayMs: step.retryDelayMs };
  return { max_retries: times, retry_delay_seconds: times > 0 ? delayMs / 1000 : undefined };
}

export function globsOf(step: Agent, field: "allowedPaths" | "committedPaths", { lose }: Conversion) {
  return step[field]?.flatMap((glob) => {
    if (!GLOB_SYNTAX.test(glob.replace(/\\[^*?]/g, "")) && !/\\[*?]/.test(glob.replaceAll("\\\\", ""))) {
      const plain = glob.replace(new RegExp(INNER_GLOBSTAR, "g"), "*").replace(/\\(.)/g, "$1");
      return plain.replace(/\/$/, "/**");
    }
    lose(step.span, `The glob \`${glob}\` of \`${step.id}\``, "flowai's globs have only `*`, `?` and `**`.");
    return [];
  });
}
