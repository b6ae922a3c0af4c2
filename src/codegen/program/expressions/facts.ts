// What the checker found out about an expression, in the terms that the code for it depends on.
import type { ExpressionFacts } from "../../../check/analysis.js";
import type { Expression } from "../../../ir/expressions.js";
import { ANY, membersOf, type Type } from "../../../ir/types.js";
import type { Emitter } from "../emitter.js";

/** The code for an expression, before any `!`. */
export interface Loose {
  code: string;
  /** TypeScript thinks that the value may be absent, whatever the checker knows. */
  nullable?: boolean;
}

export const factsOf = ({ analysis }: Emitter, expression: Expression): ExpressionFacts =>
  analysis.expressions.get(expression) ?? { type: ANY, presence: "sure" };

export const hasNull = (type: Type): boolean => membersOf(type).some(({ kind }) => kind === "null");

/** Whether the value is there, and of this kind, with nothing taken on trust. */
export function isSurely(kind: Type["kind"], emitter: Emitter, expression: Expression): boolean {
  const { type, presence } = factsOf(emitter, expression);
  return type.kind === kind && presence === "sure";
}
