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
  return spelling(one, constants) === spelling(other, others);
}

function spelling(value: unknown, constants: Constants): string {
  const spell = (inner: unknown) => spelling(inner, constants);
  if (typeof value !== "object" || value === null) return String(JSON.stringify(value));
  if (Array.isArray(value)) return `[${value.map(spell)}]`;
  if ("placeholders" in value) return spell(partsOfCommand(value as Command));
  if ("kind" in value && ["literal", "member", "template"].includes(String(value.kind))) {
    const fixed = fixedValue(value as Expression, constants);
    if (fixed !== undefined) return JSON.stringify(fixed);
    const parts = partsOfText(value as Expression);
    if (value.kind === "template") return spell(parts.length === 1 ? parts[0] : parts);
  }
  const entries = Object.entries(value).filter(([key, inner]) => key !== "span" && inner !== undefined);
  return `{${entries.map(([key, inner]) => `${key}:${spell(inner)}`).sort()}}`;
}
