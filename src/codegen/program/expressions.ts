import type { ExpressionFacts, Metadata } from "../../check/analysis.js";
import { findMismatch } from "../../check/compare.js";
import { fieldOf, hasPlainField } from "../../check/members.js";
import type { Command, Expression, ExpressionOf } from "../../ir/expressions.js";
import { formatExpression } from "../../ir/format-expression.js";
import { ANY, type Field, membersOf, type Type, widen, without } from "../../ir/types.js";
import { unreachable } from "../../unreachable.js";
import { array, arrow, call, literal, memberOf, object, templateText } from "./code.js";
import type { Emitter } from "./emitter.js";

/** `nullable`: TypeScript thinks that it may be absent. */
interface Access {
  code: string;
  nullable?: boolean;
}

const factsOf = ({ analysis }: Emitter, expression: Expression): ExpressionFacts =>
  analysis.expressions.get(expression) ?? { type: ANY, presence: "sure" };
const hasNull = (type: Type) => membersOf(type).some(({ kind }) => kind === "null");
const isThere = ({ type, presence }: ExpressionFacts) => presence !== "maybe" && !hasNull(type);

/** Code whose TypeScript type is the one that the checker found. */
export function emit(emitter: Emitter, expression: Expression): string {
  const { code, nullable } = access(emitter, expression);
  return nullable && isThere(factsOf(emitter, expression)) ? `${code}!` : code;
}

export const emitOptional = (emitter: Emitter, expression: Expression | undefined): string | undefined =>
  expression && emit(emitter, expression);

/** For where the checker took a value on trust, and nothing else would notice that it is missing. */
export function emitNeeded(emitter: Emitter, expression: Expression): string {
  if (factsOf(emitter, expression).presence !== "unchecked") return emit(emitter, expression);
  return call(emitter.module.use("present"), access(emitter, expression).code, literal(formatExpression(expression)));
}

/** For a place that has a type of its own. What TypeScript could not accept there is left to the validator. */
export function emitAs(emitter: Emitter, expression: Expression, wanted: Field): string {
  const { type } = wanted;
  if (
    expression.kind === "object" &&
    type.kind === "object" &&
    !type.rest &&
    expression.entries.every(({ key }) => type.fields.has(key.text))
  ) {
    return object(
      expression.entries.map(({ key, value }) => [
        key.text,
        emitAs(emitter, value, type.fields.get(key.text) ?? { type: ANY }),
      ]),
    );
  }
  const code = wanted.optional || type.kind === "any" ? emit(emitter, expression) : emitNeeded(emitter, expression);
  const found = factsOf(emitter, expression).type;
  const isExact = !findMismatch(expression.kind === "literal" ? found : widen(found), widen(type), "exact");
  return isExact ? code : call(emitter.module.use("unverified"), code);
}

export function emitCondition(emitter: Emitter, expression: Expression, { negated = false } = {}): string {
  if (negated)
    return expression.kind === "not"
      ? emitCondition(emitter, expression.operand)
      : `!${parenthesized(expression, emitCondition(emitter, expression))}`;
  if (expression.kind === "binary" && (expression.operator === "and" || expression.operator === "or")) {
    const sides = [expression.left, expression.right].map((side) => parenthesized(side, emitCondition(emitter, side)));
    return sides.join(expression.operator === "and" ? " && " : " || ");
  }
  const facts = factsOf(emitter, expression);
  const isPlain = facts.type.kind === "boolean" && facts.presence === "sure";
  return isPlain ? emit(emitter, expression) : call("Boolean", access(emitter, expression).code);
}

/** In a prompt, what is missing reads as nothing. */
export function emitText(emitter: Emitter, expression: Expression, { isPrompt = false } = {}): string {
  if (expression.kind !== "template") return emit(emitter, expression);
  const parts = expression.parts.map((part) => {
    if (typeof part === "string") return templateText(part);
    const code = isPrompt ? emit(emitter, part) : emitNeeded(emitter, part);
    const { type, presence } = factsOf(emitter, part);
    return `\${${type.kind === "string" && presence === "sure" ? code : call(emitter.module.use("text"), code)}}`;
  });
  return `\`${parts.join("")}\``;
}

/** The fields of the runtime's `Command`. */
export function emitCommand(emitter: Emitter, command: Command): { script: string; values: string | undefined } {
  const script = emitter.analysis.scripts.get(command);
  if (!script) throw new Error("A command was not checked.");
  const values = script.values.map(({ expression, inArithmetic }) => {
    const code = emitNeeded(emitter, expression);
    return inArithmetic ? call(emitter.module.use("wholeNumber"), code, literal(formatExpression(expression))) : code;
  });
  return { script: literal(script.source), values: values.length > 0 ? array(values) : undefined };
}

function parenthesized(expression: Expression, code: string): string {
  const isCall = expression.kind === "binary" && ["==", "!=", "matches"].includes(expression.operator);
  return (expression.kind === "binary" && !isCall) || expression.kind === "conditional" ? `(${code})` : code;
}

function access(emitter: Emitter, expression: Expression): Access {
  const { module, analysis, variables } = emitter;
  const read = analysis.reads.get(expression);
  if (read) {
    const { name, isDone } = variables.reading(read);
    if (read.metadata && read.metadata !== "outputs")
      return metadata(emitter, name, read.metadata, factsOf(emitter, expression));
    return { code: `${name}.value`, nullable: !isDone || hasNull(analysis.steps.get(read.step)?.result ?? ANY) };
  }
  switch (expression.kind) {
    case "literal":
      return { code: literal(expression.value) };
    case "template":
      return { code: emitText(emitter, expression) };
    case "array":
      return {
        code: array(
          expression.items.map((item) =>
            factsOf(emitter, item).presence === "maybe" ? `(${emit(emitter, item)}) ?? null` : emit(emitter, item),
          ),
        ),
      };
    case "object":
      return { code: object(expression.entries.map(({ key, value }) => [key.text, emit(emitter, value)])) };
    case "variable":
      return {
        code: expression.name === "const" ? emitter.constants() : expression.name,
        nullable: emitter.nullableItem && expression.name === "item",
      };
    case "run":
      return {
        code: `run.${expression.property === "failed_step" ? "failedStep" : expression.property}`,
        nullable: !["id", "dir"].includes(expression.property),
      };
    case "secret":
      return { code: call("run.secret", literal(expression.name.text)) };
    case "file":
      if (expression.content !== undefined)
        return { code: module.constant("included file", literal(expression.content), "string") };
      return { code: call("run.file", literal(emitter.reader), emitNeeded(emitter, expression.path)) };
    case "member":
    case "index":
      return part(emitter, expression);
    case "not":
      return { code: emitCondition(emitter, expression.operand, { negated: true }) };
    case "binary":
      return binary(emitter, expression);
    case "conditional": {
      const { condition, whenTrue, whenFalse } = expression;
      return {
        code: `${parenthesized(condition, emitCondition(emitter, condition))} ? ${emit(emitter, whenTrue)} : ${emit(emitter, whenFalse)}`,
      };
    }
    case "step":
    case "invalid":
      throw new Error("An expression with an error reached code generation.");
    default:
      return unreachable(expression);
  }
}

function part(emitter: Emitter, expression: ExpressionOf<"member" | "index">): Access {
  const facts = factsOf(emitter, expression.object);
  const type = without(facts.type, ({ kind }) => kind === "null");
  const whole = access(emitter, expression.object);
  const isSure = facts.presence === "sure" && !hasNull(facts.type);
  const base = parenthesized(expression.object, whole.code) + (isSure && whole.nullable ? "!" : "");
  const optional = !isSure;
  const dynamic = (key: string): Access => ({ code: call(emitter.module.use("field"), whole.code, key) });

  if (expression.kind === "index") {
    const index = emitNeeded(emitter, expression.index);
    const isPastEnd =
      type.kind === "array" &&
      type.positions &&
      !(expression.index.kind === "literal" && Number(expression.index.value) < type.positions.length);
    return type.kind === "array" && !isPastEnd
      ? { code: `${base}${optional ? "?." : ""}[${index}]`, nullable: true }
      : dynamic(index);
  }
  const name = expression.name.text;
  const field = fieldOf(type, name);
  // An absent field of such a name would be found on the prototype.
  if (!hasPlainField(type, name) || (name in Object.prototype && (field?.optional || optional)))
    return dynamic(literal(name));
  return {
    code: memberOf(base, name, { optional }),
    nullable: optional || field?.optional || hasNull(field?.type ?? ANY),
  };
}

function metadata(
  { module }: Emitter,
  outcome: string,
  name: Exclude<Metadata, "outputs">,
  facts: ExpressionFacts,
): Access {
  const ifRan = (code: string): Access =>
    facts.presence === "maybe" ? { code: `(${outcome}.attempts > 0 ? ${code} : undefined)`, nullable: true } : { code };
  switch (name) {
    case "status":
    case "attempts":
      return { code: `${outcome}.${name}` };
    case "error":
      return { code: `${outcome}.error`, nullable: true };
    case "inputs":
      return { code: call(module.use("unverified"), `${outcome}.inputs`) };
    case "failures":
      return { code: call(module.use("failuresOf"), `${outcome}.value`) };
    case "started_at":
    case "finished_at":
      return ifRan(call(module.use("isoTime"), `${outcome}.${name === "started_at" ? "startedAt" : "finishedAt"}`));
    default:
      return ifRan(call("run.resultFile", outcome));
  }
}

function binary(emitter: Emitter, { operator, left, right }: ExpressionOf<"binary">): Access {
  const { module } = emitter;
  const loose = (side: Expression) => access(emitter, side).code;
  // TypeScript refuses much else on the left of a logical operator, and has its own idea of what `&&` gives.
  const isRead = ["member", "index", "variable", "step", "run"].includes(left.kind);
  const first = () => (isRead && operator !== "and" ? loose(left) : call(module.use("unverified"), loose(left)));
  const second = () => parenthesized(right, emit(emitter, right));
  const isBoolean = (side: Expression) =>
    factsOf(emitter, side).type.kind === "boolean" && factsOf(emitter, side).presence === "sure";
  switch (operator) {
    case "==":
    case "!=":
      return { code: (operator === "!=" ? "!" : "") + call(module.use("equal"), loose(left), loose(right)) };
    case "matches":
      return { code: call(module.use("matches"), loose(left), emitNeeded(emitter, right)) };
    case "??":
      return { code: `${first()} ?? ${second()}` };
    case "and":
    case "or": {
      const symbol = operator === "and" ? "&&" : "||";
      if (isBoolean(left)) return { code: `${parenthesized(left, emit(emitter, left))} ${symbol} ${second()}` };
      if (operator === "or" && factsOf(emitter, right).presence !== "sure")
        return { code: call(module.use("either"), loose(left), arrow("", loose(right))), nullable: true };
      return { code: `${first()} ${symbol} ${second()}` };
    }
    default:
      return {
        code: [left, right].map((side) => parenthesized(side, emitNeeded(emitter, side))).join(` ${operator} `),
      };
  }
}
