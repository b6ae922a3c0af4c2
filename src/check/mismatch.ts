// Words a `type-mismatch`, with advice that fits the case.
import { suggest, suggestion } from "../diagnostics/define.js";
import type { Expression } from "../ir/expressions.js";
import { formatExpression } from "../ir/format-expression.js";
import { formatType } from "../ir/format-type.js";
import { membersOf, type Type, without } from "../ir/types.js";
import { describeMismatch, findMismatch, type Strictness } from "./compare.js";
import { sampleOf } from "./gaps.js";
import type { Scope } from "./scope.js";
import { isNull } from "./values.js";

export function reportMismatch(
  scope: Scope,
  expression: Expression,
  found: Type,
  wanted: Type,
  subject: string,
  strictness: Strictness = "assignable",
): void {
  const mismatch = findMismatch(found, wanted, strictness);
  const shown =
    expression.kind === "literal" && wanted.kind !== "object" && wanted.kind !== "array"
      ? JSON.stringify(expression.value)
      : formatType(found);
  const details = {
    subject,
    expected: formatType(wanted),
    found: shown,
    detail: mismatch && describeMismatch(mismatch),
    help: advice(expression, found, wanted),
  };
  scope.pass.diagnostics.add("type-mismatch", expression.span, details);
}

function advice(expression: Expression, found: Type, wanted: Type): string {
  const read = formatExpression(expression);
  const choices = membersOf(wanted).flatMap((member) =>
    member.kind === "literal" ? JSON.stringify(member.value) : [],
  );
  if (expression.kind === "literal") {
    if (choices.length > 0) return suggest(read, choices);
    if (wanted.kind === "string" && expression.value !== null) return `Put it in quotes: "${expression.value}".`;
    return /^"(-?[\d.]+|true|false)"$/.test(read)
      ? "Write it without quotes."
      : `Write a value of the type \`${formatType(wanted)}\`.`;
  }
  if (expression.kind === "template")
    return "A text with placeholders is a string. A placeholder that stands alone keeps its type.";
  if (membersOf(found).some(isNull) && !findMismatch(without(found, isNull), wanted, "assignable"))
    return `Supply a value for \`null\`, as in \`${read} ?? ${sampleOf(wanted)}\`.`;
  const fitting =
    found.kind === "object"
      ? [...found.fields].find(([, field]) => !findMismatch(field.type, wanted, "assignable"))
      : undefined;
  if (fitting && expression.kind !== "object") return suggestion(`${read}.${fitting[0]}`);
  if (wanted.kind === "array" && found.kind !== "array" && !/\.stdout$/.test(read) && expression.kind !== "object")
    return `Read an array, or write \`[${read}]\` for an array of just this value.`;
  if (found.kind === "array" && wanted.kind === "number")
    return `For the number of its items, write \`${read}.length\`.`;
  if (found.kind === "string" && /\.stdout$/.test(read))
    return "To get a typed value from a command, give it `parse: json` or `parse: lines`.";
  if (wanted.kind === "string")
    return "Read a value that is a string, or make one in a `transform` step. Inside a longer text, a placeholder gives JSON.";
  return "Read another value, or convert this one in a `transform` step.";
}
