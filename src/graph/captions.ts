import type { OutlineStep } from "./outline.js";

/** The start of `text`, as one line of at most `length` characters. */
export function excerpt(text: string, length: number): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  // A character may take two code units, and must not be cut in half.
  const characters = [...line.slice(0, 2 * length + 2)];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : line;
}

/** What a step does, in the author's words if there are any. */
export function captionOf({ kind, label, detail }: Pick<OutlineStep, "label" | "detail"> & { kind: string }): string {
  const about = label ?? detail;
  return about ? `${kind}: ${about}` : kind;
}
