import { type Type, widen } from "../../ir/types.js";

/** Spells a type for the program that checks transforms, where it must be inline and may name deferred types. */
export const toTypeScript = (type: Type): string => spell(widen(type));

function spell(type: Type): string {
  switch (type.kind) {
    case "deferred":
      return type.typescript;
    case "literal":
      return JSON.stringify(type.value);
    case "union":
      return type.members.map(spell).join(" | ") || "any";
    case "array":
      return type.positions ? `[${type.positions.map(spell).join(", ")}]` : `(${spell(type.item)})[]`;
    case "object": {
      const fields = [...type.fields].map(
        ([name, field]) => `${JSON.stringify(name)}${field.optional ? "?" : ""}: ${spell(field.type)}`,
      );
      const rest = type.rest ? [`[key: string]: ${fields.length > 0 ? "any" : spell(type.rest)}`] : [];
      return `{ ${[...fields, ...rest].join("; ")} }`;
    }
    default:
      return type.kind;
  }
}
