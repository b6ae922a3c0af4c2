// What the place where an expression stands asks of it.
import { nearest } from "../../runtime-lib/nearest.js";
import { suggest } from "../diagnostics/define.js";
import { type Expression, type ExpressionOf, someTerm } from "../ir/expressions.js";
import { formatExpression } from "../ir/format-expression.js";
import { formatType } from "../ir/format-type.js";
import { type Field, membersOf, type ObjectType, type Type, without } from "../ir/types.js";
import { describeMismatch, findMismatch, type Strictness } from "./compare.js";
import { type Condition, NEVER_HOLDS } from "./conditions.js";
import { evaluate, record } from "./evaluate.js";
import type { Gap, Scope, Value } from "./scope.js";
import { isAlwaysTruthy, isNull, truthOf } from "./values.js";

export const isAbsent = ({ gaps }: Value): boolean => gaps.some((gap) => gap.cause !== "null");

/** The value may be absent, but not because a step has not run. */
export function optionalValue(scope: Scope, expression: Expression): Value {
  const value = evaluate(scope, expression);
  if (!reportStepGaps(scope, value)) return value;
  // Once reported, it counts as present, or whoever takes the value would complain again.
  return record(scope, expression, { ...value, gaps: [] });
}

export function requireValue(scope: Scope, expression: Expression): Value {
  const value = evaluate(scope, expression);
  reportGap(scope, value.gaps[0], value.type);
  return value;
}

export function requireType(scope: Scope, expression: Expression, wanted: Type, subject: string): Value {
  const value = requireValue(scope, expression);
  if (findMismatch(value.type, wanted, value.unchecked ? "possible" : "assignable"))
    reportMismatch(scope, expression, value.type, wanted, subject);
  return value;
}

/** With `allowGuard`, `steps.id` by itself may ask whether the step has a result. */
export function reportStepGaps(scope: Scope, { gaps, type }: Value, { allowGuard = false } = {}): boolean {
  const reported = gaps.filter((gap) => gap.cause === "step" && !(allowGuard && gap.read.kind === "step"));
  for (const gap of reported) reportGap(scope, gap, type);
  return reported.length > 0;
}

function reportGap({ pass }: Scope, gap: Gap | undefined, type: Type): void {
  if (!gap) return;
  const [read, sample] = [formatExpression(gap.read), sampleOf(type)];
  const step = pass.analysis.reads.get(gap.missing)?.step;
  if (gap.cause !== "step" || !step)
    pass.diagnostics.add("may-be-absent", gap.read.span, { subject: formatExpression(gap.missing), read, sample });
  else if (!pass.workflow.hasGaps?.flow) {
    pass.diagnostics.add(
      "may-not-have-run",
      gap.read.span,
      { step: step.id, why: gap.why, read, sample },
      { span: step.span, label: "declared here" },
    );
  }
}

function sampleOf(type: Type): string {
  const [first] = membersOf(type);
  if (first?.kind === "literal") return JSON.stringify(first.value);
  return { string: '""', number: "0", boolean: "false", array: "[]" }[first?.kind as string] ?? "null";
}

/** The placeholders of one text. A read of a step may give nothing where a read that excludes it gives something. */
export function checkText(scope: Scope, placeholders: Expression[], { isPrompt = false } = {}): void {
  const { conditions, diagnostics, workflow } = scope.pass;
  const values = placeholders.map((placeholder) => evaluate(scope, placeholder));
  const uncertain = [
    ...new Set(values.filter(({ gaps }) => gaps.some((gap) => gap.cause === "step")).map((value) => value.present)),
  ];
  for (const { gaps, type, present } of values) {
    const isCovered = ({ when }: Gap) => {
      const rivals = uncertain.filter((other) => conditions.and(scope.context, present, other) === NEVER_HOLDS);
      return conditions.unless(when, conditions.or(...rivals)) === NEVER_HOLDS;
    };
    const gap = gaps.find((each) => each.cause === "optional" || (each.cause === "step" && !isCovered(each)));
    if (!isPrompt) reportGap(scope, gap, type);
    else if (gap && !workflow.hasGaps?.flow)
      diagnostics.add("empty-in-prompt", gap.read.span, { read: formatExpression(gap.read), why: gap.why });
  }
}

/** Gives the case in which the condition holds. */
export function checkCondition(scope: Scope, condition: Expression): Condition {
  const value = evaluate(scope, condition);
  reportStepGaps(scope, value, { allowGuard: true });
  reportConstantParts(scope, condition);
  return truthOf(scope, value);
}

function reportConstantParts(scope: Scope, condition: Expression): void {
  const { diagnostics, analysis } = scope.pass;
  if (condition.kind === "binary" && (condition.operator === "and" || condition.operator === "or")) {
    for (const operand of [condition.left, condition.right]) reportConstantParts(scope, operand);
    return;
  }
  const facts = analysis.expressions.get(condition);
  const read = formatExpression(condition);
  if (condition.kind === "template") {
    if (someTerm(condition, (term) => term.kind === "invalid")) return;
    diagnostics.add("constant-condition", condition.span, {
      what: "a text with placeholders",
      help: "Write the expression by itself, without `{{ }}`.",
    });
  } else if (facts?.presence === "sure" && isAlwaysTruthy(facts.type) && scope.context !== NEVER_HOLDS) {
    const isArray = facts.type.kind === "array";
    const help = isArray
      ? `To ask whether it has items, write \`${read}.length > 0\`.`
      : `Test one of its fields. Its type is \`${formatType(facts.type)}\`.`;
    diagnostics.add("constant-condition", condition.span, { what: isArray ? "an array" : "an object", help });
  }
}

/** Who takes the fields of an object, for messages: "`file.write`" and its "argument"s. */
export interface Receiver {
  owner: string;
  what: string;
  /** Fields that it does not declare are mistakes. */
  isClosed: boolean;
  strictness?: Strictness;
}

/** Checks an object that is given to a tool, a workflow or the caller. Gives what is known about it. */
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
  const subject =
    path.length > 0
      ? `The ${receiver.what} \`${path.join(".").replaceAll(".[]", "[]")}\``
      : `What ${receiver.owner} is given`;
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
  const isTop = path.length === 0;
  const { owner, what } = isTop ? receiver : { owner: `\`${path.join(".").replaceAll(".[]", "[]")}\``, what: "field" };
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
    expression.kind === "literal" && wanted.kind === "union" ? JSON.stringify(expression.value) : formatType(found);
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
  if (fitting && expression.kind !== "object") return `Did you mean \`${read}.${fitting[0]}\`?`;
  if (found.kind === "array" && wanted.kind === "number")
    return `For the number of its items, write \`${read}.length\`.`;
  if (found.kind === "string" && /\.stdout$/.test(read))
    return "To get a typed value from a command, give it `parse: json` or `parse: lines`.";
  if (wanted.kind === "string")
    return "Read a value that is a string, or make one in a `transform` step. Inside a longer text, a placeholder gives JSON.";
  return "Read another value, or convert this one in a `transform` step.";
}
