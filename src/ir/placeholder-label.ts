import { formatType } from "./format-type.js";
import { type Type, widen } from "./types.js";

const LONGEST_TYPE = 60;

/** What a dry run shows for a value that is not known yet. */
export function placeholderLabel(source: string, type: Type): string {
  const spelling = formatType(widen(type));
  return `${source}: ${spelling.length > LONGEST_TYPE ? type.kind : spelling}`;
}
