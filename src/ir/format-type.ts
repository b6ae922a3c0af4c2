import { type Type, widen } from "./types.js";

const MOST_PARTS = 8;
const DEEPEST = 3;

/** Spells a type for a person, in the shorthand they write. */
export function formatType(type: Type): string {
  return format(widen(type), 0);
}

function format(type: Type, depth: number): string {
  const list = <T>(parts: T[], spell: (part: T) => string, separator: string) =>
    [...parts.slice(0, MOST_PARTS).map(spell), ...(parts.length > MOST_PARTS ? ["…"] : [])].join(separator);
  switch (type.kind) {
    case "number":
      return type.integer ? "integer" : "number";
    case "literal":
      return JSON.stringify(type.value);
    case "deferred":
      return "any";
    case "union":
      return list(type.members, (member) => format(member, depth), " | ") || "nothing";
    case "array":
      return `[${format(type.item, depth).replace(/^nothing$/, "")}]`;
    case "object": {
      if (type.fields.size === 0) return type.rest ? "object" : "{}";
      if (depth >= DEEPEST) return "{ … }";
      return `{ ${list([...type.fields], ([name, field]) => `${name}${field.optional ? "?" : ""}: ${format(field.type, depth + 1)}`, ", ")} }`;
    }
    default:
      return type.kind;
  }
}
