// The code for an expression as a value. The `emit…` functions differ in what the place of the value asks of it.
import { findMismatch } from "../../../check/compare.js";
import { type Expression, type ExpressionOf, givesOperand } from "../../../ir/expressions.js";
import { formatExpression } from "../../../ir/format-expression.js";
import { ANY, type Field, widen } from "../../../ir/types.js";
import { unreachable } from "../../../support/unreachable.js";
import { array, call, literal, longText, object } from "../code.js";
import type { Emitter } from "../emitter.js";
import { factsOf, hasNull, type Loose } from "./facts.js";
import { emitBinary, emitConditional, emitNegation } from "./operators.js";
import { emitPart, emitStepRead } from "./reads.js";
import { rehearsedSetting, rehearsedValue } from "./rehearsal.js";
import { emitTemplate } from "./texts.js";

/** Code whose TypeScript type is the one that the checker found. */
export function emit(emitter: Emitter, expression: Expression): string {
  const { code, nullable } = emitLoose(emitter, expression);
  const { type, presence } = factsOf(emitter, expression);
  return nullable && presence !== "maybe" && !hasNull(type) ? `${code}!` : code;
}

export const emitOptional = (emitter: Emitter, expression: Expression | undefined): string | undefined =>
  expression && emit(emitter, expression);

/** For where the checker took a value on trust, and nothing else would notice that it is missing. */
export function emitNeeded(emitter: Emitter, expression: Expression): string {
  if (factsOf(emitter, expression).presence !== "unchecked") return emit(emitter, expression);
  const { code } = emitLoose(emitter, expression);
  return call(emitter.module.use("present"), code, literal(formatExpression(expression)));
}

/** A number of rounds or of slots. */
export const emitCount = (emitter: Emitter, expression: Expression): string =>
  rehearsedSetting(emitter, expression, emitNeeded(emitter, expression), "count");

/** For a place that has a type of its own. What TypeScript could not accept there is left to the validator. */
export function emitAs(emitter: Emitter, expression: Expression, { type, optional }: Field, urlField?: string): string {
  if (expression.kind === "object" && type.kind === "object" && !type.rest) {
    const { entries } = expression;
    const emitField = (name: string, value: Expression) =>
      emitAs(name === urlField ? { ...emitter, inUrl: true } : emitter, value, type.fields.get(name) ?? { type: ANY });
    if (entries.every(({ key }) => type.fields.has(key.text)))
      return object(entries.map(({ key, value }) => [key.text, emitField(key.text, value)]));
  }
  const code = optional || type.kind === "any" ? emit(emitter, expression) : emitNeeded(emitter, expression);
  const found = factsOf(emitter, expression).type;
  const isExact = !findMismatch(expression.kind === "literal" ? found : widen(found), widen(type), "exact");
  return isExact ? code : call(emitter.module.use("unverified"), code);
}

/** For a place that copes with an absent value. */
export function emitLoose(emitter: Emitter, expression: Expression): Loose {
  const within = emitter.inUrl && looksAtOperands(expression) ? { ...emitter, inUrl: false } : emitter;
  const { code, nullable } = emitTerm(within, expression);
  return { code: rehearsedValue(emitter, expression, code), nullable };
}

/** Its value is none of theirs, so they are no part of a URL that it stands in. */
const looksAtOperands = (term: Expression) =>
  term.kind === "not" || term.kind === "file" || (term.kind === "binary" && !givesOperand(term));

function emitTerm(emitter: Emitter, expression: Expression): Loose {
  const read = emitter.analysis.reads.get(expression);
  if (read) return emitStepRead(emitter, expression, read);
  switch (expression.kind) {
    case "literal":
      return { code: literal(expression.value) };
    case "template":
      return { code: emitTemplate(emitter, expression.parts) };
    case "array":
      return { code: array(expression.items.map((item) => emitItem(emitter, item))) };
    case "object":
      return { code: object(expression.entries.map(({ key, value }) => [key.text, emit(emitter, value)])) };
    case "variable":
      if (expression.name === "const") return { code: emitter.constants() };
      return { code: expression.name, nullable: expression.name === "item" && emitter.nullableItem };
    case "run":
      if (expression.property === "skipped") return { code: call("run.passesOver", literal(emitter.reader)) };
      return RUN_PROPERTIES[expression.property];
    case "env":
      return { code: call("run.variable", literal(expression.name.text)), nullable: true };
    case "secret":
      return { code: call("run.secret", literal(expression.name.text)) };
    case "file":
      return { code: emitFile(emitter, expression) };
    case "member":
    case "index":
      return emitPart(emitter, expression);
    case "not":
      return { code: emitNegation(emitter, expression.operand) };
    case "binary":
      return emitBinary(emitter, expression);
    case "conditional": {
      const { condition, whenTrue, whenFalse } = expression;
      return {
        code: emitConditional(
          { ...emitter, inUrl: false },
          condition,
          emit(emitter, whenTrue),
          emit(emitter, whenFalse),
        ),
      };
    }
    case "step":
    case "invalid":
      throw new Error("An expression with an error reached code generation.");
    default:
      return unreachable(expression);
  }
}

const RUN_PROPERTIES: Record<Exclude<ExpressionOf<"run">["property"], "skipped">, Loose> = {
  id: { code: "run.id" },
  dir: { code: "run.dir" },
  artifacts: { code: "run.artifacts" },
  failed_step: { code: "run.failedStep", nullable: true },
  error: { code: "run.error", nullable: true },
};

/** As in JSON, an absent item is `null`. */
function emitItem(emitter: Emitter, item: Expression): string {
  const code = emit(emitter, item);
  return factsOf(emitter, item).presence === "maybe" ? `(${code}) ?? null` : code;
}

function emitFile(emitter: Emitter, { path, content }: ExpressionOf<"file">): string {
  if (content !== undefined) return emitter.module.constant("included file", longText(content), "string");
  return call("run.file", literal(emitter.reader), emitNeeded(emitter, path));
}
