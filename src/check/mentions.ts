// Tells an editor what the names in expressions stand for, and what else could stand in their places.
import { declaredIn, type Meaning, type Mentions, stepNamed, words } from "../diagnostics/mentions.js";
import type { Entry, Expression, ExpressionOf } from "../ir/expressions.js";
import { fieldNames } from "../ir/members.js";
import { partOf } from "../ir/terms.js";
import type { ObjectType } from "../ir/types.js";
import { allSteps } from "../ir/walk.js";
import type { Step, Workflow } from "../ir/workflow.js";
import { type Analysis, METADATA } from "./analysis.js";
import { evaluate } from "./evaluate.js";
import type { Scope, Value } from "./scope.js";
import { isAbsent, typeWithNull } from "./values.js";

const typed = (name: string, value: Value): Meaning => ({
  name,
  kind: "field",
  type: typeWithNull(value),
  optional: isAbsent(value),
});

export function mentionNames(mentions: Mentions, scope: Scope, expression: Expression, value: Value): void {
  const { span } = expression;
  if (expression.kind === "variable")
    mentions.add({ text: expression.name, span }, () => [typed(expression.name, value)]);
  if (expression.kind === "secret") mentions.add(expression.name, () => words(scope.pass.workflow.secrets));
  if (expression.kind === "step") mentionStep(mentions, scope, expression);
  // A read that a format only implies has one place for all of its parts.
  if (expression.kind !== "member" || expression.name.span === span) return;
  const { object, name } = expression;
  if (object.kind === "step") mentionStep(mentions, scope, object);
  const meaningOf = (field: string): Meaning => ({
    ...typed(field, field === name.text ? value : evaluate(scope, partOf(object, field))),
    ...originOf(mentions, scope, object, [field]),
  });
  mentions.add(name, () => readableFields(scope, object, name.text).map(meaningOf), { isMember: true });
}

function mentionStep(mentions: Mentions, { pass: { places }, place }: Scope, { id, span }: ExpressionOf<"step">): void {
  if (id.span === span) return;
  const meaningOf = (step: Step) => stepNamed({ text: step.id, span: step.span }, "why" in places.access(place, step));
  mentions.add(id, () => Array.from(places.byId.values(), meaningOf), { isMember: true });
}

function readableFields(scope: Scope, object: Expression, written: string): string[] {
  const fields = fieldNames(evaluate(scope, object).type);
  const step = scope.pass.analysis.reads.get(object)?.step;
  if (!step || object.kind !== "step") return fields;
  // `$name` reaches the metadata that a field hides.
  const metadata = METADATA.filter((name) => name !== "failures" || step.fanOut).map((name) =>
    name === "failures" || fields.includes(name) || written.startsWith("$") ? `$${name}` : name,
  );
  return [...fields, ...metadata];
}

/** Where the part of `whole` at `path` is declared. */
function originOf(mentions: Mentions, scope: Scope, whole: Expression, path: string[]): Partial<Meaning> {
  const { workflow, places } = scope.pass;
  if (whole.kind === "member") return originOf(mentions, scope, whole.object, [whole.name.text, ...path]);
  if (whole.kind === "index") return originOf(mentions, scope, whole.object, ["[]", ...path]);
  if (whole.kind === "variable" && whole.name === "inputs") return declaredIn(workflow.inputs, path);
  const [first = ""] = path;
  if (whole.kind === "variable" && whole.name === "const")
    return {
      declaredAt: mentions.constants.get(workflow.span.source)?.get(first),
      about: path.length === 1 ? `\`${JSON.stringify(workflow.constants[first])}\`` : undefined,
    };
  const step = whole.kind === "step" ? places.byId.get(whole.id.text) : undefined;
  return step ? originInResult(step, path.slice(step.fanOut ? 1 : 0)) : {};
}

function originInResult(step: Step, path: string[]): Partial<Meaning> {
  const callee = step.kind === "call" ? step.workflow : undefined;
  const schema = callee?.outputs ?? ("schema" in step ? step.schema : "out" in step ? step.out : undefined);
  if (schema?.json.properties?.[path[0] ?? ""]) return declaredIn(schema, path);
  return { declaredAt: callee?.output?.entries.find(({ key }) => key.text === path[0])?.key.span ?? step.span };
}

/** The keys of what a tool, a called workflow or the caller is given. */
export function mentionFields(mentions: Mentions, entries: Entry[], wanted: ObjectType): void {
  const isGiven = (name: string) => entries.some(({ key }) => key.text === name);
  const meanings = () =>
    Array.from(
      wanted.fields,
      ([name, field]): Meaning => ({ name, kind: "key", ...field, isOutOfPlace: isGiven(name) }),
    );
  for (const { key, value } of entries) if (key.span !== value.span) mentions.add(key, meanings);
}

export function describeSteps(mentions: Mentions, workflow: Workflow, { steps, expressions }: Analysis): void {
  // Where a format gives each step's output in a form of its own, that form is the one that its authors know.
  const outputs = new Map(workflow.output?.entries.map(({ key, value }) => [key.span, expressions.get(value)?.type]));
  for (const step of allSteps(workflow)) {
    const { id: text, span, label } = step;
    if (mentions.steps.has(span)) continue;
    const type = outputs.get(span) ?? steps.get(step)?.result;
    mentions.steps.set(span, { ...stepNamed({ text, span }, true), type, about: label });
  }
}
