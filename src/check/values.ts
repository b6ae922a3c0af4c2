import type { Expression } from "../ir/expressions.js";
import { ANY, type Field, membersOf, NULL, type Primitive, type Type, union, without } from "../ir/types.js";
import { ALWAYS_HOLDS, type Condition, NEVER_HOLDS } from "./conditions.js";
import type { Gap, Scope, Value } from "./scope.js";

export const sure = (type: Type, key: string): Value => ({ type, key, present: ALWAYS_HOLDS, gaps: [] });

/** For something that has been reported already. */
export const UNKNOWN: Value = sure(ANY, "?");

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
  why: string,
): Gap[] {
  const when = scope.pass.conditions.unless(scope.context, present);
  return when === NEVER_HOLDS ? [] : [{ when, cause, why, missing: expression, read: expression }];
}

/** The value of `expression`, which is `field` whenever `whole` is there. */
export function partOf(scope: Scope, whole: Value, expression: Expression, key: string, field: Field): Value {
  const { conditions } = scope.pass;
  const isNullable = membersOf(field.type).some(isNull);
  const { unchecked } = whole;
  const value = { type: without(field.type, isNull), key, present: whole.present, gaps: whole.gaps, unchecked };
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
  return conditions.and(value.present, conditions.atom(`true ${value.key}`));
}

export function isAlwaysTruthy(type: Type): boolean {
  const members = membersOf(type);
  return members.length > 0 && members.every(({ kind }) => kind === "object" || kind === "array");
}

/** When the value equals `literal`. The choices of an enum exclude each other, and one of them holds. */
export function equalsLiteral(scope: Scope, value: Value, literal: Primitive): Condition {
  const { conditions } = scope.pass;
  if (value.equals) return value.equals(literal);
  if (value.type.kind === "boolean" && typeof literal === "boolean") {
    return literal ? truthOf(scope, value) : conditions.unless(value.present, truthOf(scope, value));
  }
  const is = (choice: Primitive) => conditions.atom(`${value.key} == ${JSON.stringify(choice)}`);
  const members = membersOf(value.type);
  const choices = members.flatMap((member) => (member.kind === "literal" && !member.incidental ? [member.value] : []));
  const position = choices.indexOf(literal);
  if (choices.length < members.length || position === -1) return conditions.and(value.present, is(literal));
  const isEarlier = conditions.or(...choices.slice(0, position).map(is));
  return conditions.and(
    value.present,
    conditions.unless(position === choices.length - 1 ? ALWAYS_HOLDS : is(literal), isEarlier),
  );
}
