// The code that reads a step, a field or an item.
import type { Access, Metadata } from "../../../check/analysis.js";
import type { Expression, ExpressionOf } from "../../../ir/expressions.js";
import { fieldOf, hasPlainField } from "../../../ir/members.js";
import { ANY, type Type, without } from "../../../ir/types.js";
import { call, literal, memberOf } from "../code.js";
import type { Emitter } from "../emitter.js";
import { factsOf, hasNull, type Loose } from "./facts.js";
import { parenthesized } from "./operators.js";
import { emitLoose, emitNeeded } from "./values.js";

export function emitStepRead(emitter: Emitter, expression: Expression, read: Access & { metadata?: Metadata }): Loose {
  const { module, analysis, variables } = emitter;
  const { name: outcome, isDone } = variables.reading(read);
  const mayNotHaveRun = factsOf(emitter, expression).presence === "maybe";
  const ifRan = (code: string): Loose =>
    mayNotHaveRun ? { code: `(${outcome}.attempts > 0 ? ${code} : undefined)`, nullable: true } : { code };
  switch (read.metadata) {
    case undefined:
    case "outputs":
      return { code: `${outcome}.value`, nullable: !isDone || hasNull(analysis.steps.get(read.step)?.result ?? ANY) };
    case "status":
    case "attempts":
      return { code: `${outcome}.${read.metadata}` };
    case "error":
      return { code: `${outcome}.error`, nullable: true };
    case "inputs":
      return { code: call(module.use("unverified"), `${outcome}.inputs`) };
    case "failures":
      return { code: call(module.use("failuresOf"), `${outcome}.value`) };
    case "started_at":
      return ifRan(call(module.use("isoTime"), `${outcome}.startedAt`));
    case "finished_at":
      return ifRan(call(module.use("isoTime"), `${outcome}.finishedAt`));
    case "result_path":
    case "artifact_path":
      return ifRan(call("run.resultFile", outcome));
  }
}

/** `a.b` or `a[n]`: plain where TypeScript knows the part, and through `field` where only a run does. */
export function emitPart(emitter: Emitter, expression: ExpressionOf<"member" | "index">): Loose {
  const facts = factsOf(emitter, expression.object);
  const type = without(facts.type, ({ kind }) => kind === "null");
  const whole = emitLoose(emitter, expression.object);
  const optional = facts.presence !== "sure" || hasNull(facts.type);
  const base = parenthesized(expression.object, whole.code) + (whole.nullable && !optional ? "!" : "");
  const dynamic = (key: string): Loose => ({ code: call(emitter.module.use("field"), whole.code, key) });

  if (expression.kind === "index") {
    const index = emitNeeded({ ...emitter, inUrl: false }, expression.index);
    if (!canIndex(type, expression.index)) return dynamic(index);
    return { code: `${base}${optional ? "?." : ""}[${index}]`, nullable: true };
  }
  const name = expression.name.text;
  const field = fieldOf(type, name);
  const mayBeAbsent = optional || field?.optional;
  if (name === "length" && emitter.module.hasReferences) return dynamic(literal(name));
  // An absent field of such a name would be found on the prototype.
  if (!hasPlainField(type, name) || (mayBeAbsent && name in Object.prototype)) return dynamic(literal(name));
  return { code: memberOf(base, name, { optional }), nullable: mayBeAbsent || hasNull(field?.type ?? ANY) };
}

/** TypeScript refuses to read past the end of a tuple. */
function canIndex(type: Type, index: Expression): boolean {
  if (type.kind !== "array") return false;
  return !type.positions || (index.kind === "literal" && Number(index.value) < type.positions.length);
}
