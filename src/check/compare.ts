import { formatType } from "../ir/format-type.js";
import { baseOf, type ObjectType, type Type, without } from "../ir/types.js";

/**
 * `possible`: some value of the one type is a value of the other, for where a validator has the last word.
 * `assignable`: every value is, trusting `any` and `object`. `exact`: TypeScript agrees too, with no cast.
 */
export type Strictness = "possible" | "assignable" | "exact";

export interface Mismatch {
  /** Field names, and `[]` for an array's items. */
  path: string[];
  found: Type | "missing" | "optional";
  wanted: Type;
}

const isUnknown = ({ kind }: Type) => kind === "any" || kind === "deferred";

export function findMismatch(found: Type, wanted: Type, strictness: Strictness): Mismatch | undefined {
  if (found === wanted || isUnknown(found) || isUnknown(wanted)) return undefined;
  const here = { path: [], found, wanted };
  if (found.kind === "union") {
    const mismatches = found.members.map((member) => findMismatch(member, wanted, strictness));
    return strictness === "possible" && mismatches.includes(undefined) ? undefined : mismatches.find(Boolean);
  }
  if (wanted.kind === "union")
    return wanted.members.some((member) => !findMismatch(found, member, strictness)) ? undefined : here;
  if (wanted.kind === "literal") {
    const fits =
      found.kind === "literal"
        ? found.value === wanted.value
        : strictness === "possible" && found.kind === typeof wanted.value;
    return fits ? undefined : here;
  }
  if (found.kind === "literal") {
    const isFraction = wanted.kind === "number" && wanted.integer && !Number.isInteger(found.value);
    return baseOf(found.value).kind === wanted.kind && !isFraction ? undefined : here;
  }
  if (found.kind === "array" && wanted.kind === "array")
    return under("[]", findMismatch(found.item, wanted.item, strictness));
  if (found.kind === "object" && wanted.kind === "object") return fieldMismatch(found, wanted, strictness);
  // Whether a number is whole is left to the validator: JavaScript has one type for both.
  return found.kind === wanted.kind ? undefined : here;
}

function fieldMismatch(found: ObjectType, wanted: ObjectType, strictness: Strictness): Mismatch | undefined {
  const isExact = strictness === "exact";
  for (const [name, field] of wanted.fields) {
    const given = found.fields.get(name) ?? (found.rest && !isExact ? { type: found.rest } : undefined);
    if (!given && field.optional) continue;
    if (!given) return { path: [name], found: "missing", wanted: field.type };
    if (given.optional && !field.optional && strictness !== "possible")
      return { path: [name], found: "optional", wanted: field.type };
    const type = field.optional && !isExact ? without(given.type, (member) => member.kind === "null") : given.type;
    const mismatch = under(name, findMismatch(type, field.type, strictness));
    if (mismatch) return mismatch;
  }
  if (wanted.rest?.kind === "any") return undefined;
  const extras = [...found.fields].filter(([name]) => !wanted.fields.has(name));
  if (isExact && (extras.length > 0 || found.rest || wanted.rest)) return { path: [], found, wanted };
  const { rest } = wanted;
  return rest && extras.map(([name, { type }]) => under(name, findMismatch(type, rest, strictness))).find(Boolean);
}

function under(name: string, mismatch: Mismatch | undefined): Mismatch | undefined {
  return mismatch && { ...mismatch, path: [name, ...mismatch.path] };
}

export const formatPath = (path: string[]): string => path.join(".").replaceAll(".[]", "[]");

/** Says where inside the two types they differ. Nothing, if they differ outright. */
export function describeMismatch({ path, found, wanted }: Mismatch): string | undefined {
  if (path.length === 0) return undefined;
  const isItem = path.indexOf("[]") === path.length - 1;
  const place = isItem
    ? `each item${path.length > 1 ? ` of \`${formatPath(path.slice(0, -1))}\`` : ""}`
    : `\`${formatPath(path)}\``;
  if (found === "missing") return `there is no field ${place}`;
  return found === "optional"
    ? `${place} may be absent`
    : `${place} is \`${formatType(found)}\`, not \`${formatType(wanted)}\``;
}
