// Checks an expression that is used as a condition.
import { type Expression, someTerm } from "../ir/expressions.js";
import { formatExpression } from "../ir/format-expression.js";
import { formatType } from "../ir/format-type.js";
import { type Condition, NEVER_HOLDS } from "./conditions.js";
import { evaluate } from "./evaluate.js";
import { reportStepGaps } from "./gaps.js";
import type { Scope } from "./scope.js";
import { isAlwaysTruthy, truthOf } from "./values.js";

/** Gives the case in which the condition holds. */
export function checkCondition(scope: Scope, condition: Expression): Condition {
  const value = evaluate(scope, condition);
  reportStepGaps(scope, value, { allowGuard: true });
  reportConstantParts(scope, condition);
  return truthOf(scope, value);
}

function reportConstantParts(scope: Scope, condition: Expression): void {
  const parts = decidingParts(condition);
  for (const part of parts) reportConstantParts(scope, part);
  const constant = parts.length === 0 && scope.context !== NEVER_HOLDS && whyAlwaysTrue(scope, condition);
  if (constant) scope.pass.diagnostics.add("constant-condition", condition.span, constant);
}

/** The operands that may be the value of the whole. */
function decidingParts(condition: Expression): Expression[] {
  if (condition.kind === "conditional") return [condition.whenTrue, condition.whenFalse];
  const isLogic = condition.kind === "binary" && (condition.operator === "and" || condition.operator === "or");
  return isLogic ? [condition.left, condition.right] : [];
}

function whyAlwaysTrue({ pass }: Scope, condition: Expression): { what: string; help: string } | undefined {
  if (condition.kind === "template") {
    if (someTerm(condition, (term) => term.kind === "invalid")) return undefined;
    return { what: "a text with placeholders", help: "Write the expression by itself, without `{{ }}`." };
  }
  if (condition.kind === "literal" && typeof condition.value === "string" && condition.value !== "")
    return { what: "a text", help: `Compare a value with it, as in \`… == ${formatExpression(condition)}\`.` };
  const facts = pass.analysis.expressions.get(condition);
  if (facts?.presence !== "sure" || !isAlwaysTruthy(facts.type)) return undefined;
  return facts.type.kind === "array"
    ? { what: "an array", help: `To ask whether it has items, write \`${formatExpression(condition)}.length > 0\`.` }
    : { what: "an object", help: `Test one of its fields. Its type is \`${formatType(facts.type)}\`.` };
}
