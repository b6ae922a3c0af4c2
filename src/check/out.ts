import { nearest } from "../../runtime-lib/nearest.js";
import { listOf, suggestion } from "../diagnostics/define.js";
import type { Diagnostics, Note } from "../diagnostics/diagnostics.js";
import { formatType } from "../ir/format-type.js";
import { fieldNames, fieldOf, itemOf } from "../ir/members.js";
import { type Schema, spanOfField } from "../ir/schema.js";
import type { Type } from "../ir/types.js";
import { describeMismatch, findMismatch, type Mismatch } from "./compare.js";

/** Reports each field of `out` that contradicts what `giver` gives, at the field. */
export function checkOut(out: Schema, actual: Type, giver: string, diagnostics: Diagnostics, note?: Note): void {
  const wanted = out.type;
  const parts: Type[] =
    wanted.kind === "object" && actual.kind === "object"
      ? [...wanted.fields].map(([name, field]) => ({
          kind: "object",
          // What an expression leaves out may be declared as optional. What a tool never gives is a slip.
          fields: new Map([[name, { type: field.type, optional: field.optional && note !== undefined }]]),
        }))
      : [wanted];
  for (const part of parts) {
    const mismatch = findMismatch(actual, part, "possible");
    if (!mismatch) continue;
    const problem =
      describeMismatch(mismatch) ?? `the result is \`${formatType(actual)}\`, not \`${formatType(wanted)}\``;
    diagnostics.add(
      "wrong-out",
      spanOfField(out, mismatch.path),
      { giver, problem, help: advice(mismatch, actual) },
      note,
    );
  }
}

function advice({ path, found }: Mismatch, actual: Type): string {
  const typeAt = (names: string[]) =>
    names.reduce((type, name) => (name === "[]" ? itemOf(type) : fieldOf(type, name)?.type) ?? type, actual);
  if (found === "missing") {
    const owner = typeAt(path.slice(0, -1));
    const meant = nearest(path.at(-1) ?? "", fieldNames(owner));
    return meant ? suggestion(meant) : `Remove it. The result has ${listOf(fieldNames(owner)) || "no fields"}.`;
  }
  const last = path.findLastIndex((name) => name !== "[]");
  return `Write \`${path[last] ?? "out"}: ${formatType(typeAt(path.slice(0, last + 1)))}\`, or remove \`out\`, since the type is known without it.`;
}
