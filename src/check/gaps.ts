// Reports reads that may find no value, and says why.
import type { Note } from "../diagnostics/diagnostics.js";
import { formatExpression } from "../ir/format-expression.js";
import { hasOwnField } from "../ir/members.js";
import { membersOf, type Type } from "../ir/types.js";
import { isTolerant, jumpsOf, keepsResult, skipConditions } from "../ir/walk.js";
import type { Step } from "../ir/workflow.js";
import type { Gap, Pass, Scope, Value } from "./scope.js";

/** With `allowGuard`, `steps.id` by itself may ask whether the step has a result. */
export function reportStepGaps(scope: Scope, { gaps, type }: Value, { allowGuard = false } = {}): boolean {
  const reported = gaps.filter((gap) => gap.cause === "step" && !(allowGuard && gap.read.kind === "step"));
  for (const gap of reported) reportGap(scope, gap, type);
  return reported.length > 0;
}

export function reportGap({ pass }: Scope, gap: Gap, type: Type): void {
  const [read, sample] = [formatExpression(gap.read), sampleOf(type)];
  const step = missingStep(pass, gap);
  if (!step) {
    pass.diagnostics.add("may-be-absent", gap.read.span, { subject: formatExpression(gap.missing), read, sample });
  } else if (!pass.workflow.hasGaps?.flow) {
    const { why, note } = explain(pass, gap);
    const result = pass.analysis.steps.get(step)?.result;
    const status = result && hasOwnField(result, "status") ? "$status" : "status";
    pass.diagnostics.add("may-not-have-run", gap.read.span, { step: step.id, why, read, sample, status }, note);
  }
}

/** A model can do with an empty text, so there it is only a warning. */
export function reportGapInPrompt({ pass }: Scope, gap: Gap): void {
  if (pass.workflow.hasGaps?.flow) return;
  const { why, note } = explain(pass, gap);
  pass.diagnostics.add("empty-in-prompt", gap.read.span, { read: formatExpression(gap.read), why }, note);
}

/** A value to show in advice. */
export function sampleOf(type: Type): string {
  const [first] = membersOf(type);
  if (first?.kind === "literal") return JSON.stringify(first.value);
  return { string: '""', number: "0", boolean: "false", array: "[]" }[first?.kind as string] ?? "null";
}

function missingStep({ analysis }: Pass, { cause, missing }: Gap): Step | undefined {
  return cause === "step" ? analysis.reads.get(missing)?.step : undefined;
}

interface Reason {
  why: string;
  note?: Note;
}

/** Looks for the cause at the step, and then at each group around it. */
function explain(pass: Pass, gap: Gap): Reason {
  const step = missingStep(pass, gap);
  const note = step && { span: step.span, label: "declared here" };
  for (let at = gap.why ? undefined : step; at; at = pass.places.of(at).group) {
    const reason = ownReason(at, at === step ? "it" : `\`${at.id}\``) ?? jumpOver(pass, at);
    if (reason) return reason;
  }
  return { why: gap.why ?? "not every path leads through it", note };
}

function ownReason(step: Step, name: string): Reason | undefined {
  const skip = skipConditions(step).whole;
  if (skip)
    return {
      why: `${name} may be skipped`,
      note: { span: skip.span, label: `\`${step.id}\` is skipped if this holds` },
    };
  if (step.kind === "loop" && step.while && name !== "it")
    return {
      why: `${name} may run no round`,
      note: { span: step.while.span, label: "this may be false from the start" },
    };
  if (!(isTolerant(step) || step.kind === "fail") || keepsResult(step)) return undefined;
  const note = step.fallback
    ? { span: step.fallback.span, label: `if \`${step.id}\` fails, the run goes on here` }
    : { span: step.span, label: "this has `allow_failure`" };
  return { why: `${name} may fail while the run goes on`, note };
}

/** The nearest branch that has `step` in one arm, or else the nearest jump past it. */
function jumpOver({ places, workflow }: Pass, step: Step): Reason | undefined {
  const { group, index } = places.of(step);
  const siblings = group?.steps ?? workflow.steps;
  const positionOf = (id: string) => places.of(places.byId.get(id) ?? step).index;
  let passing: Reason | undefined;
  for (let at = Math.min(index, siblings.length) - 1; at >= 0; at--) {
    const earlier = siblings[at];
    for (const jump of earlier ? jumpsOf(earlier) : []) {
      const target = jump.to === "step" ? positionOf(jump.id) : jump.to === "end" ? siblings.length : -1;
      if (earlier?.kind === "branch" && (target >= index || passing)) {
        const note = { span: earlier.span, label: `only one arm of this branch runs \`${step.id}\`` };
        return { why: `\`${earlier.id}\` may take its other arm`, note };
      }
      if (target > index) passing ??= { why: "a jump may pass over it", note: { span: jump.span, label: "this jump" } };
    }
    if (passing && index - at > NEARBY) break;
  }
  return passing;
}

/** How many steps back a branch is looked for, once a jump has been found that explains the gap. */
const NEARBY = 50;
