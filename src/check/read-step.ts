import type { Expression, ExpressionOf } from "../ir/expressions.js";
import { hasOwnField } from "../ir/members.js";
import { ANY, arrayOf, INTEGER, objectOf, oneOf, type Primitive, STRING, type Type } from "../ir/types.js";
import { isTolerant, keepsResult } from "../ir/walk.js";
import { type Access, METADATA, type Metadata } from "./analysis.js";
import { ALWAYS_HOLDS, type Condition, NEVER_HOLDS } from "./conditions.js";
import { declaredResult, wholeResult } from "./results.js";
import type { Scope, StepState, Value } from "./scope.js";
import { gapUnless, indexIn, isBelow, partOf, sure, UNKNOWN } from "./values.js";

const ERROR = objectOf({ name: STRING, message: STRING });
const FAILURES = arrayOf(objectOf({ index: INTEGER, error: ERROR }));

interface Resolved {
  access: Access;
  state: StepState;
  key: string;
}

/** Finds the step that `steps.id` means here, or reports why there is none. */
export function resolveStep(scope: Scope, { id }: ExpressionOf<"step">): Resolved | undefined {
  const { places, diagnostics, workflow, states } = scope.pass;
  const step = places.byId.get(id.text);
  if (!step) {
    if (!workflow.hasGaps?.declarations)
      diagnostics.add("unknown-step", id.span, { name: id.text, known: places.byId.keys() });
    return undefined;
  }
  if (places.repeatedIds.has(id.text)) return undefined;
  const access = places.access(scope.place, step);
  if ("why" in access) {
    if (!workflow.hasGaps?.flow)
      diagnostics.add("read-too-early", id.span, { step: step.id, why: access.why, help: access.help }, access.note);
    return undefined;
  }
  const key = access.previousRound ? `steps.${step.id} before this round of ${access.owner?.id}` : `steps.${step.id}`;
  const state = access.previousRound ? previousRound(scope, access, key) : states.get(step);
  return state && step.kind !== "invalid" ? { access, state, key } : undefined;
}

function previousRound(scope: Scope, { step, owner }: Access, key: string): StepState {
  const { pass } = scope;
  const { conditions } = pass;
  const declared = declaredResult(step, pass.callees);
  const type = pass.known?.get(step) ?? (declared && wholeResult(step, declared));
  pass.isIncomplete ||= !type;
  const isSure = owner !== undefined && pass.places.runsEveryRound(step, owner);
  const ran = isSure ? conditions.not(isBelow(scope, indexIn(owner), 0, true)) : conditions.atom(`ran ${key}`);
  const failed = isSure && !isTolerant(step) ? NEVER_HOLDS : conditions.and(ran, conditions.atom(`failed ${key}`));
  const hasResult = keepsResult(step) ? ran : conditions.unless(ran, failed);
  const why = "in a loop, this reads the previous round, and the first round has none";
  return { type: type ?? ANY, ran, failed, hasResult, why, unchecked: !declared };
}

export function readResult(
  scope: Scope,
  expression: Expression,
  { access, state, key }: Resolved,
  metadata?: Metadata,
): Value {
  scope.pass.analysis.reads.set(expression, { metadata, ...access });
  const gaps = gapUnless(scope, state.hasResult, expression, "step", state.why);
  const whole = { type: state.type, key, present: state.hasResult, gaps, unchecked: state.unchecked };
  return partOf(scope, whole, expression, key, { type: state.type });
}

/** Which metadata `steps.id.name` reads, if any. A declared field of that name wins, except over `$name`. */
export function metadataNamed(name: string, { state, access }: Resolved): Metadata | undefined {
  const metadata = METADATA.find((known) => name === `$${known}` || (name === known && known !== "failures"));
  if (metadata === "failures" && !access.step.fanOut) return undefined;
  return hasOwnField(state.type, name) ? undefined : metadata;
}

export function readMetadata(
  scope: Scope,
  expression: Expression,
  resolved: Resolved,
  metadata: Metadata,
  name: string,
): Value {
  const { conditions, analysis } = scope.pass;
  const { access, state } = resolved;
  const key = `${resolved.key}.$${metadata}`;
  // The transform's result may yet turn out to have a field of this name.
  if (state.type.kind === "deferred" && !name.startsWith("$")) return UNKNOWN;
  if (metadata === "outputs") return readResult(scope, expression, resolved, metadata);
  analysis.reads.set(expression, { metadata, ...access });
  const when = (type: Type, present: Condition, cause: "step" | "blank", why: string | undefined): Value => ({
    ...sure(type, key),
    present,
    gaps: gapUnless(scope, present, expression, cause, why),
  });
  switch (metadata) {
    case "status": {
      const states = {
        success: conditions.unless(state.ran, state.failed),
        failed: state.failed,
        skipped: conditions.not(state.ran),
      };
      return { ...sure(oneOf(Object.keys(states)), key), truthy: ALWAYS_HOLDS, equals: lookUp(states) };
    }
    case "error":
      return when(ERROR, state.failed, "blank", `\`${access.step.id}\` may not have failed`);
    case "attempts":
      return { ...sure(INTEGER, key), truthy: state.ran };
    case "failures":
      return sure(FAILURES, key);
    default:
      return when(metadata === "inputs" ? ANY : STRING, state.ran, "step", state.why);
  }
}

/** A branch's `matched` and `target` tell which way control went. */
export function withBranchFacts(
  scope: Scope,
  value: Value,
  name: string,
  { access: { step }, state }: Resolved,
): Value {
  if (step.kind !== "branch" || !state.matched) return value;
  const { conditions } = scope.pass;
  const [taken, passed] = [conditions.and(state.ran, state.matched), conditions.unless(state.ran, state.matched)];
  if (name === "matched") return { ...value, truthy: taken };
  const [first, second] = [step.whenTrue, step.whenFalse].map((jump) => (jump.to === "step" ? jump.id : jump.to));
  const equals = (literal: Primitive) =>
    conditions.or(literal === first ? taken : NEVER_HOLDS, literal === second ? passed : NEVER_HOLDS);
  return { ...value, equals };
}

function lookUp(table: Record<string, Condition>): (literal: Primitive) => Condition {
  return (literal) => new Map(Object.entries(table)).get(String(literal)) ?? NEVER_HOLDS;
}
