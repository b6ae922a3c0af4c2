// The shapes of expression that the reader makes.
import type { Expression } from "../../../ir/expressions.js";
import { type Part, partsOfText } from "../../../ir/texts.js";

export const isRunFolder = (part: Part | undefined): boolean =>
  typeof part === "object" && part.kind === "run" && part.property === "artifacts";

/** `plan/spec` for `{{ run.artifacts }}/plan/spec`. */
export function pathInRun(path: Expression | undefined): string | undefined {
  const [first, rest, ...others] = path ? partsOfText(path) : [];
  const fits = isRunFolder(first) && typeof rest === "string" && rest.startsWith("/") && others.length === 0;
  return fits ? rest.slice(1) : undefined;
}

/** The values of an object that has exactly these keys. */
export function valuesOf(object: Expression, ...keys: string[]): (Expression | undefined)[] {
  if (object.kind !== "object" || object.entries.length !== keys.length) return [];
  return keys.map((name) => object.entries.find(({ key }) => key.text === name)?.value);
}
