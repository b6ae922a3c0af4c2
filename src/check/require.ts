// What the place where an expression stands asks of it.
import type { Expression } from "../ir/expressions.js";
import type { Type } from "../ir/types.js";
import { findMismatch } from "./compare.js";
import { NEVER_HOLDS } from "./conditions.js";
import { evaluate, record } from "./evaluate.js";
import { reportGap, reportGapInPrompt, reportStepGaps } from "./gaps.js";
import { reportMismatch } from "./mismatch.js";
import type { Gap, Scope, Value } from "./scope.js";

/** The value may be absent, but not because a step has not run. */
export function optionalValue(scope: Scope, expression: Expression): Value {
  const value = evaluate(scope, expression);
  if (!reportStepGaps(scope, value)) return value;
  // Once reported, it counts as present, or whoever takes the value would complain again.
  return record(scope, expression, { ...value, gaps: [] });
}

export function requireValue(scope: Scope, expression: Expression): Value {
  const value = evaluate(scope, expression);
  if (value.gaps[0]) reportGap(scope, value.gaps[0], value.type);
  return value;
}

export function requireType(scope: Scope, expression: Expression, wanted: Type, subject: string): Value {
  const value = requireValue(scope, expression);
  if (findMismatch(value.type, wanted, value.unchecked ? "possible" : "assignable"))
    reportMismatch(scope, expression, value.type, wanted, subject);
  return value;
}

/** The placeholders of one text. A read of a step may give nothing where a read that excludes it gives something. */
export function checkText(scope: Scope, placeholders: Expression[], { isPrompt = false } = {}): void {
  const { conditions } = scope.pass;
  const values = placeholders.map((placeholder) => evaluate(scope, placeholder));
  const uncertain = [
    ...new Set(values.filter(({ gaps }) => gaps.some((gap) => gap.cause === "step")).map((value) => value.present)),
  ];
  for (const { gaps, type, present } of values) {
    const isCovered = ({ when }: Gap) => {
      const rivals = uncertain.filter(
        (other) => conditions.and(conditions.and(scope.context, present), other) === NEVER_HOLDS,
      );
      return rivals.reduce((left, rival) => conditions.unless(left, rival), when) === NEVER_HOLDS;
    };
    const gap = gaps.find((each) => each.cause === "optional" || (each.cause === "step" && !isCovered(each)));
    if (gap) (isPrompt ? reportGapInPrompt : reportGap)(scope, gap, type);
  }
}
