// For formats without constants or includes: what is known before a run, written in.
import { field, text } from "../../../runtime-lib/values.js";
import type { Command, Expression } from "../../ir/expressions.js";
import { formatExpression } from "../../ir/format-expression.js";
import { type Part, partsOfCommand, partsOfText } from "../../ir/texts.js";
import type { Workflow } from "../../ir/workflow.js";

type Constants = Workflow["constants"];

/** Gives `undefined` if only a run can tell. */
export function fixedValue(expression: Expression, constants: Constants): unknown {
  const valueOfPart = (part: Part) => (typeof part === "string" ? part : fixedValue(part, constants));
  const all = (parts: Part[]) => {
    const values = parts.map(valueOfPart);
    return values.includes(undefined) ? undefined : values;
  };
  switch (expression.kind) {
    case "literal":
      return expression.value;
    case "file":
      return expression.content;
    case "variable":
      return expression.name === "const" ? constants : undefined;
    case "member":
      return field(valueOfPart(expression.object), expression.name.text);
    case "template":
      return all(expression.parts)?.map(text).join("");
    case "array":
      return all(expression.items);
    case "object": {
      const values = all(expression.entries.map(({ value }) => value));
      return values && Object.fromEntries(expression.entries.map(({ key }, index) => [key.text, values[index]]));
    }
    default:
      return undefined;
  }
}

export function fixedText(expression: Expression | undefined, constants: Constants): string | undefined {
  const value = expression && fixedValue(expression, constants);
  return value === undefined ? undefined : text(value);
}

/** A text with its fixed values written in. Each other value is passed to `lose`, and stays as its `{{ name }}`. */
export function writtenIn(expression: Expression, constants: Constants, lose: (value: Expression) => void): string {
  const spell = (part: Part) => {
    if (typeof part === "string") return part;
    const fixed = fixedText(part, constants);
    if (fixed === undefined) lose(part);
    return fixed ?? `{{ ${formatExpression(part)} }}`;
  };
  return partsOfText(expression).map(spell).join("");
}

/** Whether two parts of workflows say the same, wherever they stand and however their texts are divided. */
export function saysTheSame(one: unknown, other: unknown, constants: Constants = {}, others = constants): boolean {
  const [left, right] = [essenceOf(one, constants), essenceOf(other, others)];
  if (!isObject(left) || !isObject(right)) return left === right;
  if (Array.isArray(left) !== Array.isArray(right)) return false;
  for (const key in left) if (key !== "span" && !saysTheSame(left[key], right[key], constants, others)) return false;
  for (const key in right) if (key !== "span" && right[key] !== undefined && !(key in left)) return false;
  return true;
}

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

/** A fixed expression as its value, and a command or a template as its parts. */
function essenceOf(given: unknown, constants: Constants): unknown {
  if (!isObject(given)) return given;
  const node = given as unknown as Command | Expression;
  if ("placeholders" in node) return partsOfCommand(node);
  if (node.kind !== "literal" && node.kind !== "member" && node.kind !== "template") return node;
  const fixed = fixedValue(node, constants);
  if (fixed !== undefined) return fixed;
  if (node.kind !== "template") return node;
  const parts = partsOfText(node);
  return parts.length === 1 ? parts[0] : parts;
}
