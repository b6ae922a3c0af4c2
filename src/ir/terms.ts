// Builds the expressions that a format implies, but has no way to write.
import type { Expression, ExpressionOf, Operator, Variable } from "./expressions.js";
import type { Span } from "./source.js";
import type { Primitive } from "./types.js";

export const literal = (value: Primitive | null, span: Span): Expression => ({ kind: "literal", value, span });

export function template(parts: (string | Expression)[], span: Span): Expression {
  const filled = parts.filter((part) => part !== "");
  const isPlain = filled.every((part) => typeof part === "string");
  return isPlain ? literal(filled.join(""), span) : { kind: "template", parts: filled, span };
}

export function record(entries: [string, Expression][], span: Span): ExpressionOf<"object"> {
  return { kind: "object", entries: entries.map(([text, value]) => ({ key: { text, span }, value })), span };
}

export const not = (operand: Expression): Expression => ({ kind: "not", operand, span: operand.span });

export function binary(left: Expression, operator: Operator, right: Expression | Primitive | null): Expression {
  const { span } = left;
  const operand = typeof right === "object" && right !== null ? right : literal(right, span);
  return { kind: "binary", operator, left, right: operand, span };
}

export function partOf(object: Expression, key: string | number): Expression {
  const { span } = object;
  return typeof key === "string"
    ? { kind: "member", object, name: { text: key, span }, span }
    : { kind: "index", object, index: literal(key, span), span };
}

/** As in `inputs.name`. */
export const variable = (root: Variable, name: string, span: Span): Expression =>
  partOf({ kind: "variable", name: root, span }, name);

export const stepField = (id: string, field: string, span: Span): Expression =>
  partOf({ kind: "step", id: { text: id, span }, span }, field);

/** A path among the run's artifacts. */
export const inRun = (path: string, span: Span): Expression =>
  template([{ kind: "run", property: "artifacts", span }, `/${path}`], span);
