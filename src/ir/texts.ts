import type { Command, Expression } from "./expressions.js";

export type Part = string | Expression;

/** A text as its fixed stretches and the values between them, however its author divided it. */
export function partsOfText(text: Expression): Part[] {
  return joined(text.kind === "template" ? text.parts : [text], (value) => typeof value === "string");
}

/** The same for a command. Here a fixed value is still no shell syntax, unless it only spells braces. */
export function partsOfCommand({ text, placeholders }: Command): Part[] {
  const parts = placeholders.flatMap(({ start, value }, index) => [
    text.value.slice(placeholders[index - 1]?.end ?? 0, start),
    value,
  ]);
  return joined([...parts, text.value.slice(placeholders.at(-1)?.end)], (value) => /^\{+$/.test(String(value)));
}

function joined(parts: Part[], isFixed: (value: unknown) => boolean): Part[] {
  const result: Part[] = [];
  for (const given of parts) {
    const part =
      typeof given !== "string" && given.kind === "literal" && isFixed(given.value) ? String(given.value) : given;
    if (typeof part === "string" && typeof result.at(-1) === "string") result[result.length - 1] += part;
    else if (part !== "") result.push(part);
  }
  return result;
}
