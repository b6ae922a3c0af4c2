// The few expressions and commands that a spec implies. It has none of its own.
import type { Command, Expression, ExpressionOf, Operator } from "../../ir/expressions.js";
import { formatExpression } from "../../ir/format-expression.js";
import { type SourceText, type Span, spanWithin } from "../../ir/source.js";
import type { Primitive } from "../../ir/types.js";

export const literal = (value: Primitive | null, span: Span): Expression => ({ kind: "literal", value, span });

export function partOf(object: Expression, key: string | number): Expression {
  const { span } = object;
  return typeof key === "string"
    ? { kind: "member", object, name: { text: key, span }, span }
    : { kind: "index", object, index: literal(key, span), span };
}

export function objectOf(entries: [string, Expression][], span: Span): ExpressionOf<"object"> {
  return { kind: "object", entries: entries.map(([text, value]) => ({ key: { text, span }, value })), span };
}

export function binary(left: Expression, operator: Operator, right: Primitive | null): Expression {
  return { kind: "binary", operator, left, right: literal(right, left.span), span: left.span };
}

/** Shell code of wfc's own, with values in it, and then perhaps the author's. */
export function commandOf(parts: (string | Expression)[], span: Span, authored?: SourceText): Command {
  let value = "";
  const placeholders: Command["placeholders"] = [];
  for (const part of parts) {
    const start = value.length;
    value += typeof part === "string" ? part : `{{ ${formatExpression(part)} }}`;
    if (typeof part !== "string") placeholders.push({ start, end: value.length, value: part });
  }
  const origin = new Array<number>(value.length).fill(span.start);
  for (let at = 0; authored && at <= authored.value.length; at++) origin.push(spanWithin(authored, at, at).start);
  return { text: { value: value + (authored?.value ?? ""), span, origin }, placeholders };
}
