// Builds the expressions that the format implies, but has no way to write.
import type { Expression, Operator } from "../../ir/expressions.js";
import type { Span } from "../../ir/source.js";
import type { Primitive } from "../../ir/types.js";

export const literal = (value: Primitive, span: Span): Expression => ({ kind: "literal", value, span });

export function template(parts: (string | Expression)[], span: Span): Expression {
  const filled = parts.filter((part) => part !== "");
  const isPlain = filled.every((part) => typeof part === "string");
  return isPlain ? literal(filled.join(""), span) : { kind: "template", parts: filled, span };
}

export function record(entries: [string, Expression][], span: Span): Expression {
  return { kind: "object", entries: entries.map(([text, value]) => ({ key: { text, span }, value })), span };
}

export function binary(left: Expression, operator: Operator, right: Expression): Expression {
  return { kind: "binary", operator, left, right, span: left.span };
}

export function stepField(id: string, field: string, span: Span): Expression {
  return { kind: "member", object: { kind: "step", id: { text: id, span }, span }, name: { text: field, span }, span };
}

/** A path in the run's folder, from the folder that steps work in. */
export function inRun(path: string, span: Span): Expression {
  return template([{ kind: "run", property: "artifacts", span }, `/${path}`], span);
}
