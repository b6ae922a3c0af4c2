// Checks an object that is given to a tool, a workflow or the caller, field by field.

import { nearest } from "../../runtime-lib/nearest.js";
import type { Expression, ExpressionOf } from "../ir/expressions.js";
import { formatExpression } from "../ir/format-expression.js";
import { formatType } from "../ir/format-type.js";
import { type Field, membersOf, type ObjectType, type Type, without } from "../ir/types.js";
import { findMismatch, formatPath, type Strictness } from "./compare.js";
import { sampleOf } from "./gaps.js";
import { mentionFields } from "./mentions.js";
import { reportMismatch } from "./mismatch.js";
import { requireValue } from "./require.js";
import type { Scope, Value } from "./scope.js";
import { isNull } from "./values.js";

/** Who takes the fields of an object, for messages: "`file.write`" and its "argument"s. */
export interface Receiver {
  owner: string;
  what: string;
  /** Fields that it does not declare are mistakes. */
  isClosed: boolean;
  strictness?: Strictness;
}

/** Gives what is known about the object. */
export function requireFields(scope: Scope, expression: Expression, wanted: Type, receiver: Receiver): Value {
  const value = requireValue(scope, expression);
  fitValue(scope, expression, { type: wanted }, receiver, []);
  return value;
}

/** Goes into objects and arrays that are written out, so that each mistake is reported at its own place. */
function fitValue(scope: Scope, expression: Expression, wanted: Field, receiver: Receiver, path: string[]): void {
  const { analysis, diagnostics } = scope.pass;
  if (expression.kind === "object" && wanted.type.kind === "object") {
    fitEntries(scope, expression, wanted.type, receiver, path);
    return;
  }
  if (expression.kind === "array" && wanted.type.kind === "array") {
    for (const item of expression.items) fitValue(scope, item, { type: wanted.type.item }, receiver, [...path, "[]"]);
    return;
  }
  const facts = analysis.expressions.get(expression);
  if (!facts || expression.kind === "invalid") return;
  const type = wanted.optional ? without(facts.type, isNull) : facts.type;
  const subject = path.length > 0 ? `The ${receiver.what} \`${formatPath(path)}\`` : `What ${receiver.owner} is given`;
  const strictness = receiver.strictness ?? (facts.presence === "unchecked" ? "possible" : "assignable");
  const isNeeded =
    !wanted.optional && path.length > 0 && !(path.at(-1) === "[]" && membersOf(wanted.type).some(isNull));
  if (findMismatch(type, wanted.type, strictness))
    reportMismatch(scope, expression, type, wanted.type, subject, strictness);
  else if (isNeeded && facts.presence === "maybe") {
    const read = formatExpression(expression);
    diagnostics.add("may-be-absent", expression.span, { subject: read, read, sample: sampleOf(wanted.type) });
  }
}

function fitEntries(
  scope: Scope,
  { entries, span }: ExpressionOf<"object">,
  wanted: ObjectType,
  receiver: Receiver,
  path: string[],
): void {
  const { diagnostics } = scope.pass;
  if (diagnostics.mentions) mentionFields(diagnostics.mentions, entries, wanted);
  const isTop = path.length === 0;
  const { owner, what } = isTop ? receiver : { owner: `\`${formatPath(path)}\``, what: "field" };
  const unused = new Set(wanted.fields.keys());
  for (const { key } of entries) unused.delete(key.text);
  for (const { key, value } of entries) {
    const field = wanted.fields.get(key.text) ?? (wanted.rest && { type: wanted.rest, optional: true });
    if (field) {
      fitValue(scope, value, field, receiver, [...path, key.text]);
      continue;
    }
    const meant =
      nearest(key.text, unused) ?? [...unused].find((name) => isTop && receiver.isClosed && isSameStem(name, key.text));
    if (meant === undefined && !(isTop && receiver.isClosed)) continue;
    diagnostics.add("unexpected-field", key.span, { owner, what, name: key.text, known: wanted.fields.keys(), meant });
    if (meant !== undefined) unused.delete(meant);
  }
  const missing = [...wanted.fields].filter(([name, field]) => unused.has(name) && !field.optional);
  if (missing.length > 0)
    diagnostics.add("missing-field", span, {
      owner,
      what,
      fields: missing.map(([name, field]) => [name, formatType(field.type)]),
    });
}

/** `team_id` for `team_key`. */
const isSameStem = (a: string, b: string) => a.split("_")[0] === b.split("_")[0];
