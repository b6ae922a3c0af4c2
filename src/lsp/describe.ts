// How a name is shown in a hover and in a list of completions.
import type { Meaning } from "../diagnostics/mentions.js";
import { formatType } from "../ir/format-type.js";
import type { Type } from "../ir/types.js";

const MOST_FIELDS = 40;

export const detailOf = ({ type, optional }: Meaning): string | undefined =>
  type && `${formatType(type)}${optional ? ", or absent" : ""}`;

/** In Markdown. Empty if there is nothing to say but the name. */
export function hoverOf({ name, type, optional, about }: Meaning): string {
  // The names of steps and fields are the author's, and may hold backticks.
  const signature = type && `${name}${optional ? "?" : ""}: ${inFull(type)}`;
  const fence = "`".repeat(Math.max(2, ...(signature?.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return [signature && `${fence}\n${signature}\n${fence}`, about].filter(Boolean).join("\n\n");
}

/** An object has a line for each field. */
function inFull(type: Type): string {
  if (type.kind !== "object" || type.fields.size < 2) return formatType(type);
  const lines = Array.from(
    type.fields,
    ([name, field]) => `  ${name}${field.optional ? "?" : ""}: ${formatType(field.type)}`,
  );
  return ["{", ...lines.slice(0, MOST_FIELDS), ...(lines.length > MOST_FIELDS ? ["  …"] : []), "}"].join("\n");
}
