import type { Expression } from "./expressions.js";

/**
 * Spells an expression in one way, whatever spacing and quotes the author used.
 * Step revisions hash this spelling, so a change here would make stored runs repeat finished steps.
 */
export function formatExpression(expression: Expression): string {
  switch (expression.kind) {
    case "literal":
      return JSON.stringify(expression.value);
    case "template":
      return JSON.stringify(
        expression.parts.map((part) => (typeof part === "string" ? part : `{{ ${formatExpression(part)} }}`)).join(""),
      );
    case "array":
      return `[${expression.items.map(formatExpression).join(", ")}]`;
    case "object":
      return `{ ${expression.entries.map(({ key, value }) => `${key.text}: ${formatExpression(value)}`).join(", ")} }`;
    case "variable":
      return expression.name;
    case "step":
      return `steps.${expression.id.text}`;
    case "run":
      return `run.${expression.property}`;
    case "env":
      return `env.${expression.name.text}`;
    case "secret":
      return `secrets.${expression.name.text}`;
    case "file":
      return `file(${formatExpression(expression.path)})`;
    case "member":
      return `${operand(expression.object)}.${expression.name.text}`;
    case "index":
      return `${operand(expression.object)}[${formatExpression(expression.index)}]`;
    case "not":
      return `not ${operand(expression.operand)}`;
    case "binary":
      return `${operand(expression.left)} ${expression.operator} ${operand(expression.right)}`;
    case "conditional":
      return `${operand(expression.condition)} ? ${operand(expression.whenTrue)} : ${operand(expression.whenFalse)}`;
    case "invalid":
      return "…";
  }
}

function operand(expression: Expression): string {
  const isCompound = expression.kind === "binary" || expression.kind === "conditional" || expression.kind === "not";
  return isCompound ? `(${formatExpression(expression)})` : formatExpression(expression);
}
