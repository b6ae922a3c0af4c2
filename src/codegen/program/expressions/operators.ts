// The code for operators, and for expressions that stand as conditions.
import type { Expression, ExpressionOf } from "../../../ir/expressions.js";
import { arrow, call } from "../code.js";
import type { Emitter } from "../emitter.js";
import { factsOf, isSurely, type Loose } from "./facts.js";
import { rehearsedCondition } from "./rehearsal.js";
import { emit, emitLoose, emitNeeded } from "./values.js";

const LOGICAL = { and: "&&", or: "||", "??": "??" };
/** These become calls, and so need no parentheses. */
const CALLED = ["==", "!=", "matches"];
const READS = ["member", "index", "variable", "step", "run", "env"];

/** Makes the code for `expression` fit to be an operand. */
export function parenthesized(expression: Expression, code: string): string {
  const isInfix = expression.kind === "binary" && !CALLED.includes(expression.operator);
  return isInfix || expression.kind === "conditional" ? `(${code})` : code;
}

/** Code of the type `boolean`. */
export const emitCondition = (emitter: Emitter, expression: Expression): string =>
  rehearsedCondition(emitter, expression, emitTruth(emitter, expression));

function emitTruth(emitter: Emitter, expression: Expression): string {
  if (expression.kind === "binary" && (expression.operator === "and" || expression.operator === "or")) {
    const sides = [expression.left, expression.right].map((side) => parenthesized(side, emitTruth(emitter, side)));
    return sides.join(` ${LOGICAL[expression.operator]} `);
  }
  if (isSurely("boolean", emitter, expression)) return emit(emitter, expression);
  return call("Boolean", emitLoose(emitter, expression).code);
}

export function emitNegation(emitter: Emitter, operand: Expression): string {
  if (operand.kind === "binary" && operand.operator === "!=" && !emitter.module.isRehearsal)
    return emitEquality(emitter, operand);
  return `!${parenthesized(operand, emitCondition(emitter, operand))}`;
}

export function emitConditional(emitter: Emitter, condition: Expression, whenTrue: string, whenFalse: string): string {
  return `${parenthesized(condition, emitCondition(emitter, condition))} ? ${whenTrue} : ${whenFalse}`;
}

export function emitBinary(emitter: Emitter, expression: ExpressionOf<"binary">): Loose {
  const { operator, left, right } = expression;
  switch (operator) {
    case "==":
      return { code: emitEquality(emitter, expression) };
    case "!=":
      return { code: `!${emitEquality(emitter, expression)}` };
    case "matches":
      return { code: call(emitter.module.use("matches"), emitLoose(emitter, left).code, emitNeeded(emitter, right)) };
    case "and":
    case "or":
    case "??":
      return emitLogical(emitter, operator, expression);
    default: {
      const sides = [left, right].map((side) => {
        const code = emitNeeded(emitter, side);
        return emitter.module.hasReferences ? call(emitter.module.use("ordered"), code) : parenthesized(side, code);
      });
      return { code: sides.join(` ${operator} `) };
    }
  }
}

function emitEquality(emitter: Emitter, { left, right }: ExpressionOf<"binary">): string {
  return call(emitter.module.use("equal"), emitLoose(emitter, left).code, emitLoose(emitter, right).code);
}

/** An operator that gives back one of its operands. */
function emitLogical(emitter: Emitter, operator: keyof typeof LOGICAL, { left, right }: ExpressionOf<"binary">): Loose {
  const { module } = emitter;
  const joined = (first: string) => ({
    code: `${first} ${LOGICAL[operator]} ${parenthesized(right, emit(emitter, right))}`,
  });
  if (operator !== "??" && isSurely("boolean", emitter, left)) return joined(parenthesized(left, emit(emitter, left)));
  const first = emitLoose(emitter, left).code;
  if (operator === "or" && factsOf(emitter, right).presence !== "sure")
    return { code: call(module.use("either"), first, arrow("", emitLoose(emitter, right).code)), nullable: true };
  // TypeScript refuses much but a read on the left, and has its own idea of what `&&` gives.
  return joined(READS.includes(left.kind) && operator !== "and" ? first : call(module.use("unverified"), first));
}
