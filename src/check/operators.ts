import { messageOf } from "../../runtime-lib/errors.js";
import { suggest } from "../diagnostics/define.js";
import type { Expression, ExpressionOf } from "../ir/expressions.js";
import { formatExpression } from "../ir/format-expression.js";
import { formatType } from "../ir/format-type.js";
import { BOOLEAN, membersOf, NEVER, NUMBER, STRING, type Type, union, widen, without } from "../ir/types.js";
import { checkCondition } from "./check-condition.js";
import { findMismatch } from "./compare.js";
import { type Condition, NEVER_HOLDS } from "./conditions.js";
import { evaluate } from "./evaluate.js";
import { reportStepGaps } from "./gaps.js";
import { reportMismatch } from "./mismatch.js";
import { optionalValue, requireType, requireValue } from "./require.js";
import { assuming, type Gap, type Scope, type Value } from "./scope.js";
import { equalsLiteral, isAlwaysTruthy, isBelow, sure, truthOf } from "./values.js";

type Binary = ExpressionOf<"binary">;

export function evaluateBinary(scope: Scope, expression: Binary): Value {
  const { conditions } = scope.pass;
  switch (expression.operator) {
    case "and":
      return conjunction(scope, expression);
    case "or":
    case "??":
      return alternative(scope, expression);
    case "==":
      return verdict(equality(scope, expression));
    case "!=":
      return verdict(conditions.not(equality(scope, expression)));
    case "matches":
      return verdict(matching(scope, expression));
    default:
      return verdict(ordering(scope, expression));
  }
}

const verdict = (truthy: Condition): Value => ({ ...sure(BOOLEAN, `#${truthy.id}`), truthy });

export function evaluateConditional(scope: Scope, expression: ExpressionOf<"conditional">): Value {
  const { conditions } = scope.pass;
  const test = checkCondition(scope, expression.condition);
  const yes = evaluate(assuming(scope, test), expression.whenTrue);
  const no = evaluate(assuming(scope, conditions.not(test)), expression.whenFalse);
  return {
    type: union([yes.type, no.type]),
    key: `(#${test.id} ? ${yes.key} : ${no.key})`,
    present: conditions.choose(test, yes.present, no.present),
    truthy: conditions.choose(test, truthOf(scope, yes), truthOf(scope, no)),
    gaps: [...yes.gaps, ...no.gaps],
    unchecked: yes.unchecked || no.unchecked,
  };
}

/** `a or b` and `a ?? b` have a value whenever either side has. */
function alternative(scope: Scope, expression: Binary): Value {
  const { conditions } = scope.pass;
  const left = evaluate(scope, expression.left);
  const suffices = expression.operator === "or" ? truthOf(scope, left) : left.present;
  const right = evaluate(assuming(scope, conditions.not(suffices)), expression.right);
  const remaining = (gap: Gap): Gap[] => {
    const when = conditions.unless(gap.when, left.present);
    return when === NEVER_HOLDS ? [] : [{ ...gap, when }];
  };
  return {
    type: union([left.type, right.type]),
    key: `(${left.key} ${expression.operator} ${right.key})`,
    present: conditions.or(left.present, right.present),
    truthy: conditions.choose(suffices, truthOf(scope, left), truthOf(scope, right)),
    gaps: right.gaps.flatMap((gap) => (gap.cause === "null" ? gap : remaining(gap))),
    unchecked: left.unchecked || right.unchecked,
  };
}

function conjunction(scope: Scope, expression: Binary): Value {
  const { conditions } = scope.pass;
  const left = evaluate(scope, expression.left);
  reportStepGaps(scope, left, { allowGuard: true });
  const holds = truthOf(scope, left);
  const right = evaluate(assuming(scope, holds), expression.right);
  const leftGaps = left.gaps.map((gap): Gap => (gap.cause === "step" ? { ...gap, cause: "optional" } : gap));
  return {
    type: union([without(left.type, isAlwaysTruthy), right.type]),
    key: `(${left.key} and ${right.key})`,
    present: conditions.choose(holds, right.present, left.present),
    truthy: conditions.and(holds, truthOf(scope, right)),
    gaps: [...leftGaps, ...right.gaps],
    unchecked: left.unchecked || right.unchecked,
  };
}

function equality(scope: Scope, expression: Binary): Condition {
  const { conditions } = scope.pass;
  const [subject, other] =
    expression.left.kind === "literal" ? [expression.right, expression.left] : [expression.left, expression.right];
  if (other.kind === "literal" && other.value === null) {
    evaluate(scope, other);
    return conditions.not(evaluate(scope, subject).present);
  }
  const [a, b] = [optionalValue(scope, subject), optionalValue(scope, other)];
  if (!canBeEqual(a.type, b.type)) reportImpossible(scope, expression, [subject, a.type], [other, b.type]);
  else if (other.kind === "literal" && other.value !== null) return equalsLiteral(scope, a, other.value);
  return conditions.atom([a.key, b.key].sort().join(" == "));
}

/** A constant's value is no reason to complain, since the author changes it. A declared choice is. */
function canBeEqual(a: Type, b: Type): boolean {
  const overlap = (x: Type, y: Type) => !findMismatch(x, y, "possible") || !findMismatch(y, x, "possible");
  const isChoice = (type: Type) => membersOf(type).every((member) => member.kind === "literal" && !member.incidental);
  if (a === NEVER || b === NEVER) return true;
  return isChoice(a) || isChoice(b) ? overlap(a, b) : overlap(widen(a), widen(b));
}

function reportImpossible(
  scope: Scope,
  { span }: Binary,
  [subject, type]: [Expression, Type],
  [other, otherType]: [Expression, Type],
): void {
  const choices = membersOf(type).flatMap((member) =>
    member.kind === "literal" && !member.incidental ? JSON.stringify(member.value) : [],
  );
  const literal = other.kind === "literal" ? other.value : undefined;
  let help = `The one is \`${formatType(type)}\` and the other \`${formatType(otherType)}\`. Compare values of one type.`;
  if (choices.length > 0 && literal !== undefined) help = suggest(JSON.stringify(literal), choices);
  else if (typeof literal === "string" && /^(-?\d+(\.\d+)?|true|false)$/.test(literal))
    help = `Its type is \`${formatType(type)}\`. Write ${literal} without quotes.`;
  else if (literal !== undefined && type.kind === "string")
    help = `Its type is \`string\`. Write "${literal}" in quotes.`;
  const details = { left: formatExpression(subject), right: formatExpression(other), help };
  scope.pass.diagnostics.add("impossible-comparison", other.kind === "literal" ? other.span : span, details);
}

function ordering(scope: Scope, { operator, left, right }: Binary): Condition {
  const { conditions } = scope.pass;
  const [a, b] = [requireValue(scope, left), requireValue(scope, right)];
  const fits = (value: Value, type: Type) => !findMismatch(value.type, type, "assignable");
  const wanted =
    fits(a, STRING) && (!fits(a, NUMBER) || fits(b, STRING)) && !(right.kind === "literal" && fits(b, NUMBER))
      ? STRING
      : NUMBER;
  const subject = `Each side of this \`${operator}\``;
  if (!fits(a, wanted)) reportMismatch(scope, left, a.type, wanted, subject);
  else if (!fits(b, wanted)) reportMismatch(scope, right, b.type, wanted, subject);
  // `a > b` is `b < a`, and `a >= b` is `not (a < b)`.
  const [lesser, greater] = operator === "<" || operator === ">=" ? [a, b] : [b, a];
  const [low, high] = (lesser === a ? [left, right] : [right, left]).map(
    (side) => side.kind === "literal" && side.value,
  );
  let isLess: Condition;
  if (typeof high === "number") isLess = isBelow(scope, lesser, high, false);
  else if (typeof low === "number") isLess = conditions.not(isBelow(scope, greater, low, true));
  else isLess = conditions.atom(`${lesser.key} < ${greater.key}`);
  return operator.endsWith("=") ? conditions.not(isLess) : isLess;
}

function matching(scope: Scope, { left, right }: Binary): Condition {
  const { conditions } = scope.pass;
  const subject = optionalValue(scope, left);
  if (findMismatch(subject.type, STRING, "possible"))
    reportMismatch(scope, left, subject.type, STRING, "The left side of `matches`");
  const pattern = requireType(scope, right, STRING, "The pattern of `matches`");
  checkPattern(scope, right);
  return conditions.and(subject.present, conditions.atom(`${subject.key} matches ${pattern.key}`));
}

export function checkPattern({ pass }: Scope, pattern: Expression, flags?: string): void {
  const type = pass.analysis.expressions.get(pattern)?.type;
  try {
    if (type?.kind === "literal") new RegExp(String(type.value), flags);
  } catch (error) {
    pass.diagnostics.add("invalid-regex", pattern.span, {
      problem: messageOf(error).split(": ").at(-1)?.toLowerCase() ?? "",
    });
  }
}
