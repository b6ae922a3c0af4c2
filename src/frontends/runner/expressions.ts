// The few expressions that a definition implies. It has none of its own.
import type { Expression, ExpressionOf, Variable } from "../../ir/expressions.js";
import type { Span } from "../../ir/source.js";

export const text = (value: string, span: Span): Expression => ({ kind: "literal", value, span });

export const not = (operand: Expression): Expression => ({ kind: "not", operand, span: operand.span });

export const variable = (root: Variable, name: string, span: Span) =>
  member({ kind: "variable", name: root, span }, name);

export const input = (name: string, span: Span) => variable("inputs", name, span);

export function member(object: Expression, name: string): Expression {
  return { kind: "member", object, name: { text: name, span: object.span }, span: object.span };
}

export function object(span: Span, values: Record<string, Expression>): ExpressionOf<"object"> {
  const entries = Object.entries(values).map(([name, value]) => ({ key: { text: name, span }, value }));
  return { kind: "object", entries, span };
}
