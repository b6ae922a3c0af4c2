// What can be told of an expression without a run.
import type { Expression } from "../../../ir/expressions.js";
import { formatExpression } from "../../../ir/format-expression.js";
import { type Part, partsOfText } from "../../../ir/texts.js";
import type { Json } from "../../../ir/types.js";
import type { Workflow } from "../../../ir/workflow.js";

type Constants = Pick<Workflow, "constants">;

/** The value of a literal, or of a constant. */
export function fixedValue(value: Expression, workflow: Constants): Json | undefined {
  if (value.kind === "literal") return value.value;
  if (value.kind === "variable") return value.name === "const" ? workflow.constants : undefined;
  if (value.kind === "array") {
    const items = value.items.map((item) => fixedValue(item, workflow));
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  if (value.kind === "template") {
    const parts = value.parts.map((part) => (typeof part === "string" ? part : fixedText(part, workflow)));
    return parts.includes(undefined) ? undefined : parts.join("");
  }
  if (value.kind !== "member") return undefined;
  const owner = fixedValue(value.object, workflow);
  const isRecord = typeof owner === "object" && owner !== null && !Array.isArray(owner);
  return isRecord && Object.hasOwn(owner, value.name.text) ? owner[value.name.text] : undefined;
}

export function fixedText(value: Expression, workflow: Constants): string | undefined {
  const fixed = fixedValue(value, workflow);
  return fixed === undefined || typeof fixed === "object" ? undefined : String(fixed);
}

export const isRunFolder = (part: Part | undefined): boolean =>
  typeof part === "object" && part.kind === "run" && part.property === "artifacts";

/** `plan/spec` for `{{ run.artifacts }}/plan/spec`. */
export function pathInRun(path: Expression | undefined): string | undefined {
  const [first, rest, ...others] = path ? partsOfText(path) : [];
  const fits = isRunFolder(first) && typeof rest === "string" && rest.startsWith("/") && others.length === 0;
  return fits ? rest.slice(1) : undefined;
}

export function isSameText(a: Expression, b: Expression): boolean {
  const spell = (text: Expression) => formatExpression({ kind: "template", parts: partsOfText(text), span: text.span });
  return spell(a) === spell(b);
}

/** The values of an object that has exactly these keys. */
export function valuesOf(object: Expression, ...keys: string[]): (Expression | undefined)[] {
  if (object.kind !== "object" || object.entries.length !== keys.length) return [];
  return keys.map((name) => object.entries.find(({ key }) => key.text === name)?.value);
}
