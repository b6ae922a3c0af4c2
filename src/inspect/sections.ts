// Words a step for people, the same on the terminal and on the page.
import type { Failure } from "../../runtime-lib/api.js";
import { GROUP_KINDS, type Usage } from "../../runtime-lib/journal/records.js";
import { formatDollars, formatDuration } from "../../runtime-lib/progress/format.js";
import { isRecord } from "../../runtime-lib/values.js";
import type { Attempt } from "./chronicle.js";
import type { Section } from "./page-data.js";
import type { Run } from "./read-run.js";
import { durationOf, type StepNode } from "./tree.js";

const DETAIL_TITLES: Record<string, string> = {
  tool: "Tool",
  shell: "Command",
  branch: "Condition",
  call: "Workflow",
  loop: "Rounds",
};
/** The inputs that wfc names itself. Those of a tool, a transform or a call are the author's. */
const INPUT_TITLES: Record<string, Record<string, string>> = {
  llm: { model: "Model", prompt: "Prompt", input: "Input" },
  agent: { system_prompt: "System prompt", prompt: "Prompt" },
  gate: { prompt: "Question", choices: "Choices" },
  shell: { command: "Command", values: "Values of the placeholders" },
};
/** A longer text is easier to read without JSON's escapes. */
const LONGEST_IN_JSON = 100;

const section = (title: string, value: unknown): Section[] =>
  value === undefined
    ? []
    : [{ title, text: typeof value === "string" && value ? value : JSON.stringify(value, null, 2) }];

export function valueSections(title: string, value: unknown, titles: Record<string, string> = {}): Section[] {
  if (!isRecord(value)) return section(title, value);
  const standsAlone = ([key, inner]: [string, unknown]) =>
    Object.hasOwn(titles, key) ||
    (typeof inner === "string" && (inner.length > LONGEST_IN_JSON || inner.includes("\n")));
  const entries = Object.entries(value);
  const rest = entries.filter((entry) => !standsAlone(entry));
  return [
    ...entries
      .filter(standsAlone)
      .flatMap(([key, inner]) => section(Object.hasOwn(titles, key) ? `${titles[key]}` : `${title}: ${key}`, inner)),
    ...(rest.length > 0 ? section(title, Object.fromEntries(rest)) : []),
  ];
}

export function errorSections(error: Failure | undefined): Section[] {
  if (!error) return [];
  const text = [error.message, error.cause, JSON.stringify(error.data, null, 2)].filter(Boolean).join("\n");
  return [{ title: "Error", text, isError: true }];
}

/** What the workflow said of the step when the run was last taken up. */
export function definitionSections({ outline }: StepNode): Section[] {
  if (!outline) return [];
  return [
    ...section(DETAIL_TITLES[outline.kind] ?? "Detail", outline.detail),
    ...section("For each of", outline.each),
    ...section("Skip if", outline.skip_if),
  ];
}

export function attemptSections({ unpack }: Run, { kind, inputs, outputs, error }: Attempt): Section[] {
  // A branch's inputs are its outputs, and those of most groups are the engine's own.
  const hasInputs = kind === "call" || !(kind === "branch" || GROUP_KINDS.includes(kind));
  return [
    ...errorSections(error),
    ...(hasInputs ? valueSections("Input", unpack(inputs), INPUT_TITLES[kind]) : []),
    ...valueSections("Output", unpack(outputs)),
  ];
}

export const formatTime = (time: number) => `${new Date(time).toISOString().slice(0, 19).replace("T", " ")} UTC`;

function usageFacts(usage: Usage | undefined): string[] {
  if (!usage) return [];
  const { input_tokens, output_tokens, usd } = usage;
  return [
    ...(input_tokens + output_tokens > 0 ? [`${input_tokens} tokens in, ${output_tokens} out`] : []),
    ...(usd === undefined ? [] : [formatDollars(usd)]),
  ];
}

/** Its time and what it spent. */
export function costFacts(step: Pick<StepNode, "attempts" | "usage">): string[] {
  const ms = durationOf(step);
  return [...(ms === undefined ? [] : [formatDuration(ms)]), ...usageFacts(step.usage)];
}

export function attemptFacts(attempt: Attempt): string[] {
  const { reason, startedAt, usage } = attempt;
  return [
    ...(reason && reason !== "success" ? [reason] : []),
    formatTime(startedAt),
    ...costFacts({ attempts: [attempt], usage }),
  ];
}

export function runFacts({ startedAt, durationMs, turns, usage }: Run): string[] {
  const resumes = turns.length - 1;
  return [
    ...(startedAt === undefined ? [] : [formatTime(startedAt)]),
    formatDuration(durationMs),
    ...(resumes > 0 ? [resumes === 1 ? "resumed once" : `resumed ${resumes} times`] : []),
    ...usageFacts(usage),
  ];
}
