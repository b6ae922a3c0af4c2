import type { Command, Expression } from "../../ir/expressions.js";
import { formatExpression } from "../../ir/format-expression.js";
import { type SourceText, type Span, spanWithin } from "../../ir/source.js";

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
