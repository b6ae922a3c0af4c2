import { showPlaceholders } from "../../../runtime-lib/placeholders.js";
import { indent, plural, printable } from "../../../runtime-lib/progress/format.js";
import type { Paint } from "../../../runtime-lib/progress/paint.js";
import { isRecord, mapStrings } from "../../../runtime-lib/values.js";
import { formatExpression } from "../../ir/format-expression.js";
import { commandsOf } from "../../ir/walk.js";
import type { Jump, Step } from "../../ir/workflow.js";
import { lineageOf } from "../step-table.js";
import type { PlannedStep } from "./findings.js";
import type { Rehearsal } from "./rehearse.js";

/** Of one step, unless all are asked for. */
const CALLS_SHOWN = 3;
const LONGEST_INLINE_JSON = 100;

export function rehearsalAsJson({ steps, outputs, error, isPartial, redact }: Rehearsal): string {
  const report = {
    steps: steps.map(({ path, kind, place: { step }, isReached, calls, conditions, assumptions }) => ({
      path,
      kind,
      tool: step.kind === "tool" ? step.tool.text : undefined,
      reached: isReached,
      conditions: [...conditions].map(([source, values]) => ({ source, values: [...values] })),
      assumed: [...assumptions],
      calls,
    })),
    outputs,
    error,
    partial: isPartial,
  };
  return JSON.stringify(mapStrings(redact(report), showPlaceholders), null, 2);
}

export function rehearsalAsText(rehearsal: Rehearsal, paint: Paint, { showsAll = false } = {}): string {
  const { steps, outputs, error, isPartial, redact } = rehearsal;
  const clean = (value: unknown) => mapStrings(redact(value), (text) => printable(showPlaceholders(text)));
  const entry = (label: string, value: unknown) => {
    const shown = spell(clean(value));
    return `${paint("dim", `${label}:`)}${shown.includes("\n") ? `\n${indent(shown)}` : ` ${shown}`}`;
  };
  const describe = (planned: PlannedStep) => {
    const { step, parent } = planned.place;
    const calls = showsAll ? planned.calls : planned.calls.slice(0, CALLS_SHOWN);
    const hidden = planned.calls.length - calls.length;
    const lines = [
      ...notesOf(planned).map(([label, text]) => entry(label, text)),
      ...calls.flatMap(({ path, ...details }, index) => {
        const entries = Object.entries(details).flatMap(([key, value]) => (isBlank(value) ? [] : entry(key, value)));
        const title = path === calls[index - 1]?.path ? "or, on another way here" : path === planned.path ? "" : path;
        return title && entries.length > 0 ? [paint("cyan", String(clean(title))), ...entries.map(indent)] : entries;
      }),
      ...(planned.isReached ? sideCommands(step) : []).map(({ text }) => entry("may also run", text.value)),
      ...(hidden > 0 ? [paint("dim", `${hidden} more; --verbose shows them`)] : []),
    ];
    const kind = step.kind === "tool" ? step.tool.text : step.kind;
    const head = `${paint("bold", String(clean(step.id)))}  ${paint("dim", kind)}${planned.isReached ? "" : paint("yellow", "  not reached")}`;
    return lineageOf(parent).reduce(indent, [head, ...lines.map(indent)].join("\n"));
  };
  return [
    ...steps.map(describe),
    ...outputs
      .slice(0, showsAll ? undefined : CALLS_SHOWN)
      .map((value, index) => entry(index ? "or" : "outputs", value)),
    error && paint("red", String(clean(`${error.step ?? "The workflow"} would fail: ${error.message}`))),
    isPartial && paint("yellow", "There are too many ways through this workflow to show them all."),
    `Nothing was run. ${plural(steps.filter(({ isReached }) => isReached).length, "step")} of ${steps.length} reached with these inputs.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function notesOf({ place: { step }, conditions, assumptions, isReached }: PlannedStep): [string, string][] {
  // `--skip` is a way to run the workflow, and says nothing about a step that it leaves alone.
  const isNoise = (source: string) => isReached && step.skipIf?.kind === "run" && roleOf(source, step) === "skip if";
  const shown = [...conditions].filter(([source]) => !isNoise(source));
  const notes = shown.map(([source, values]): [string, string] => {
    const verdict = values.has("unknown") ? "not known yet, so both ways are shown" : [...values].join(" and ");
    return [roleOf(source, step), `${source}  → ${verdict}`];
  });
  if (!isReached) return notes;
  const once = step.kind === "loop" ? "round" : "item";
  for (const source of assumptions) notes.push(["assumed", `${source} is not known yet, so one ${once} is shown`]);
  if (step.kind === "branch") notes.push(["then", targetOf(step.whenTrue)], ["else", targetOf(step.whenFalse)]);
  if (step.fallback) notes.push(["on failure", targetOf(step.fallback)]);
  return notes;
}

function roleOf(source: string, step: Step): string {
  const roles = { "skip if": step.skipIf, ...(step.kind === "loop" && { while: step.while, until: step.until }) };
  return (
    Object.entries(roles).find(([, condition]) => condition && formatExpression(condition) === source)?.[0] ?? "if"
  );
}

/** Those of its hooks and checks. */
const sideCommands = (step: Step) => commandsOf(step).slice(step.kind === "shell" ? 1 : 0);

const targetOf = (jump: Jump) => (jump.to === "step" ? jump.id : jump.to);

const isBlank = (value: unknown) => value === undefined || (isRecord(value) && Object.keys(value).length === 0);

function spell(value: unknown): string {
  if (typeof value === "string") return value.trimEnd();
  const inline = JSON.stringify(value);
  return inline.length > LONGEST_INLINE_JSON ? JSON.stringify(value, null, 2) : inline;
}
