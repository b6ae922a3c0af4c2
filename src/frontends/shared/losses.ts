// A writer names the fields that it has written. Every other field that is set is a loss, so none can vanish unnoticed.
import type { Span } from "../../ir/source.js";
import type { Budget, Step, Verification, Workflow } from "../../ir/workflow.js";
import type { Conversion } from "../writer.js";

type KeysOf<Union> = Union extends unknown ? keyof Union : never;

export type StepField = Exclude<KeysOf<Step>, "kind" | "id" | "span" | "reads">;
export type WorkflowField = Exclude<keyof Workflow, "name" | "span" | "steps" | "hasGaps" | "runtime" | "version">;

type Lose = Conversion["lose"];

const KINDS: Record<Step["kind"], string> = {
  ...{ tool: "tool step", llm: "model call", shell: "command step", transform: "transform", gate: "question" },
  ...{ agent: "agent step", fail: "fail step", branch: "branch", parallel: "parallel group", loop: "loop" },
  ...{ sequence: "group", call: "call of a workflow", invalid: "step" },
};

const STEP_FIELDS: Record<StepField, string> = {
  ...{ skipIf: "skip condition", next: "jump", fallback: "fallback", allowFailure: "permission to fail" },
  ...{ failMessage: "failure message", retry: "number of retries", retryOn: "choice of what to retry" },
  ...{ retryDelayMs: "retry delay", backoff: "back-off", timeoutMs: "timeout", cache: "cache setting" },
  ...{ rerun: "rerun setting", recovery: "recovery mode", before: "`before` command", after: "`after` command" },
  ...{ folder: "artifact folder", label: "label", doneIf: "`done_if` command", budget: "budget", verify: "checks" },
  ...{ fanOut: "fan-out", needs: "dependencies", tool: "tool", args: "arguments", out: "output schema" },
  ...{ model: "model", prompt: "prompt", input: "input", docs: "instructions", schema: "answer schema" },
  ...{ command: "command", parse: "parsing of the output", env: "environment", cwd: "working folder" },
  ...{ stdin: "standard input", anyExit: "acceptance of any exit code", code: "code", choices: "choices" },
  ...{ default: "default answer", required: "need for an answer", numbered: "numbering of the choices" },
  ...{ saveTo: "answer file", rejectOn: "rejecting answers", cli: "agent CLI", program: "program" },
  ...{ systemPrompt: "system prompt", price: "price", effort: "effort", subagent: "subagent" },
  ...{ permissionMode: "permission mode", allowedTools: "allowed tools", disallowedTools: "disallowed tools" },
  ...{ maxTurns: "turn limit", questions: "channel for questions", conversation: "conversation to resume" },
  ...{ extraArgs: "extra arguments", allowedPaths: "allowed paths", committedPaths: "paths to commit" },
  ...{ continuations: "continuations", restarts: "restarts", exclusive: "exclusive access" },
  ...{
    allowedHosts: "allowed hosts",
    summaries: "view of earlier summaries",
    message: "message",
    data: "data",
    exitCode: "exit code",
  },
  ...{ condition: "condition", whenTrue: "`then` jump", whenFalse: "`else` jump", steps: "steps" },
  ...{ concurrency: "concurrency limit", max: "round limit", while: "`while` condition", until: "`until` condition" },
  ...{ continueAtMax: "going on after the last round", workflow: "called workflow", path: "path" },
};

const WORKFLOW_FIELDS: Record<WorkflowField, string> = {
  ...{ description: "description", inputs: "inputs", outputs: "output schema", constants: "constants" },
  ...{ secrets: "secrets", budget: "budget", cleanups: "cleanup steps", output: "outputs" },
  ...{ variables: "environment variables", artifacts: "artifacts folder", worktree: "worktree" },
  ...{ checkpoint: "checkpoint file", promptIsInput: "`--prompt` option" },
  ...{ mcpServers: "MCP servers", composio: "Composio settings" },
};

const BUDGET_FIELDS: Record<keyof Budget, string> = {
  ...{ maxUsd: "limit on dollars", maxTokens: "limit on tokens", maxInputTokens: "limit on input tokens" },
  ...{ maxOutputTokens: "limit on output tokens", strict: "strictness", maxTimeMs: "limit on time" },
  perDay: "daily window",
};

/** As in "The loop `fix`". */
export const nameOfStep = ({ kind, id }: Step): string => `The ${KINDS[kind]} \`${id}\``;

/** As in "The timeout of `build`". */
const nameOfField = (step: Step, field: StepField): string => `The ${STEP_FIELDS[field]} of \`${step.id}\``;

export const nameOfCheck = ({ id }: Step, { kind }: Verification): string => `The ${kind} check of \`${id}\``;

export function loseField(lose: Lose, step: Step, field: StepField, why: string): void {
  lose(spanIn(Reflect.get(step, field)) ?? step.span, nameOfField(step, field), why);
}

/** Each check is a loss of its own. */
export function loseOtherFields(lose: Lose, step: Step, written: readonly StepField[], why: string): void {
  for (const field of otherFields(step, written, ["kind", "id", "span"])) {
    if (field !== "verify") loseField(lose, step, field, why);
    else for (const check of step.verify ?? []) lose(check.span, nameOfCheck(step, check), why);
  }
}

/** Each cleanup step is a loss of its own. Empty inputs, constants, secrets and outputs count as absent. */
export function loseOtherSettings(
  lose: Lose,
  workflow: Workflow,
  written: readonly WorkflowField[],
  why: string,
): void {
  const sizes: Partial<Record<WorkflowField, number>> = {
    inputs: Object.keys(workflow.inputs.json.properties ?? {}).length,
    constants: Object.keys(workflow.constants).length,
    secrets: workflow.secrets.length,
    output: workflow.output?.entries.length,
  };
  for (const field of otherFields(workflow, written, ["name", "span", "steps", "hasGaps", "version"])) {
    if (field === "cleanups")
      for (const { step } of workflow.cleanups) lose(step.span, `The cleanup step \`${step.id}\``, why);
    else if (sizes[field] !== 0)
      lose(spanIn(workflow[field]) ?? workflow.span, `The workflow's ${WORKFLOW_FIELDS[field]}`, why);
  }
}

export function loseOtherLimits(
  lose: Lose,
  { budget = {}, span }: Step | Workflow,
  written: readonly (keyof Budget)[],
  why: string,
): void {
  for (const field of otherFields(budget, written, [])) lose(span, `The budget's ${BUDGET_FIELDS[field]}`, why);
}

function otherFields<Field extends string>(owner: object, written: readonly Field[], structural: string[]): Field[] {
  // `cache` is the one field that says something by being false.
  const isSet = ([key, value]: [string, unknown]) => value !== undefined && (value !== false || key === "cache");
  const keys = Object.entries(owner).flatMap((entry) => (isSet(entry) ? [entry[0] as Field] : []));
  return keys.filter((key) => !written.includes(key) && !structural.includes(key));
}

/** Where a field's value stands, if it knows that itself or its first part does. */
function spanIn(value: unknown, depth = 2): Span | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  if ("span" in value) return value.span as Span;
  return depth > 0 ? spanIn(Object.values(value)[0], depth - 1) : undefined;
}
