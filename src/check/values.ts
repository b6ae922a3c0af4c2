import type { Expression } from "../ir/expressions.js";
import { ANY, type Field, INTEGER, membersOf, NULL, type Primitive, type Type, union, without } from "../ir/types.js";
import type { Step } from "../ir/workflow.js";
import { ALWAYS_HOLDS, type Condition, NEVER_HOLDS } from "./conditions.js";
import type { Gap, Scope, Value } from "./scope.js";

/** Every field is there from the start, since V8 is slow to copy an object into one of another shape. */
export const sure = (type: Type, key: string): Value => ({
  type,
  key,
  present: ALWAYS_HOLDS,
  gaps: [],
  unchecked: undefined,
  isCount: undefined,
  truthy: undefined,
  equals: undefined,
});

/** For something that has been reported already. */
export const UNKNOWN: Value = sure(ANY, "?");

/** The `index` of a loop or a fan-out. */
export const indexIn = ({ id }: Step): Value => ({ ...sure(INTEGER, `index of ${id}`), isCount: true });

export const isAbsent = ({ gaps }: Value): boolean => gaps.some((gap) => gap.cause !== "null");

export const isNull = (type: Type): boolean => type.kind === "null";

export function typeWithNull({ type, gaps }: Value): Type {
  return gaps.some((gap) => gap.cause === "null") ? union([type, NULL]) : type;
}

/** Gives the gap if it can happen in this scope. */
export function gapUnless(
  scope: Scope,
  present: Condition,
  expression: Expression,
  cause: Gap["cause"],
  why: Gap["why"],
): Gap[] {
  const when = scope.pass.conditions.unless(scope.context, present);
  return when === NEVER_HOLDS ? [] : [{ when, cause, why, missing: expression, read: expression }];
}

/** The value of `expression`, which is `field` whenever `whole` is there. */
export function partOf(scope: Scope, whole: Value, expression: Expression, key: string, field: Field): Value {
  const { conditions } = scope.pass;
  const isNullable = membersOf(field.type).some(isNull);
  const { unchecked } = whole;
  const value = { ...sure(without(field.type, isNull), key), present: whole.present, gaps: whole.gaps, unchecked };
  if (!field.optional && !isNullable && !unchecked && field.type.kind !== "any") return value;
  const exists = conditions.atom(`has ${key}`);
  value.present = conditions.and(whole.present, exists);
  if (field.optional || isNullable) {
    const [cause, why] = field.optional
      ? (["optional", "it is optional"] as const)
      : (["null", "it may be null"] as const);
    value.gaps = [
      ...whole.gaps,
      ...gapUnless(scope, conditions.choose(whole.present, exists, ALWAYS_HOLDS), expression, cause, why),
    ];
  }
  return value;
}

/** When the value counts as true. */
export function truthOf(scope: Scope, value: Value): Condition {
  const { conditions } = scope.pass;
  if (value.truthy) return value.truthy;
  if (isAlwaysTruthy(value.type)) return value.present;
  const { kind } = value.type;
  if (kind === "string" || kind === "number")
    return conditions.unless(value.present, equalsLiteral(scope, value, kind === "string" ? "" : 0));
  return conditions.and(value.present, conditions.atom(`true ${value.key}`));
}

export function isAlwaysTruthy(type: Type): boolean {
  const members = membersOf(type);
  return members.length > 0 && members.every(({ kind }) => kind === "object" || kind === "array");
}

/** When the value equals `literal`. Of an enum's choices, one holds. */
export function equalsLiteral(scope: Scope, value: Value, literal: Primitive): Condition {
  const { conditions, comparisons } = scope.pass;
  if (value.equals) return value.equals(literal);
  if (value.type.kind === "boolean" && typeof literal === "boolean") {
    return literal ? truthOf(scope, value) : conditions.unless(value.present, truthOf(scope, value));
  }
  const members = membersOf(value.type);
  const isEnum = members.length > 0 && members.every((member) => member.kind === "literal" && !member.incidental);
  const holds =
    value.type.kind === "number" && typeof literal === "number"
      ? conditions.unless(isBelow(scope, value, literal, true), isBelow(scope, value, literal, false))
      : comparisons.equals(value.key, literal, isEnum ? members.length : undefined);
  return conditions.and(value.present, holds);
}

/** When the number is below `bound`. */
export function isBelow({ pass }: Scope, { key, isCount }: Value, bound: number, orEqual: boolean): Condition {
  if (!isCount) return pass.comparisons.isBelow(key, bound, orEqual);
  const most = orEqual ? Math.floor(bound) : Math.ceil(bound) - 1;
  return most < 0 ? NEVER_HOLDS : pass.comparisons.isBelow(key, most, true);
}
