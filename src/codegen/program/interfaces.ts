import { compile, type JSONSchema } from "json-schema-to-typescript";
import { type Type, widen } from "../../ir/types.js";

/** Declares the named types. They are compiled as the definitions of one schema, since each call has a fixed cost. */
export async function declareTypes(types: ReadonlyMap<string, Type>): Promise<string> {
  const definitions = Object.fromEntries([...types].map(([name, type]) => [name, describe(widen(type))]));
  const options = {
    bannerComment: "",
    format: false,
    unreachableDefinitions: true,
    additionalProperties: false,
    maxItems: -1,
    $refOptions: { resolve: { external: false } },
  };
  const declarations = await compile({ type: "object", definitions }, "Root", options);
  return declarations
    .replace(/^\/\*\*[\s\S]*?\*\/\n/gm, "")
    .replace(/^export interface Root \{\s*\}\n/m, "")
    .replace(/\n+(?=export )/g, "\n\n")
    .trim();
}

/** Unlike a validator's schema, this one closes objects: the program may read only the fields that are declared. */
function describe(type: Type): JSONSchema {
  switch (type.kind) {
    case "any":
    case "deferred":
      return { tsType: "Untyped" };
    case "literal":
      return { enum: [type.value] };
    case "union":
      return type.members.length > 0 ? { anyOf: type.members.map(describe) } : { tsType: "never" };
    case "array":
      if (!type.positions) return { type: "array", items: describe(type.item) };
      return {
        type: "array",
        items: type.positions.map(describe),
        minItems: type.positions.length,
        maxItems: type.positions.length,
      };
    case "object": {
      const fields = [...type.fields];
      return {
        type: "object",
        properties: Object.fromEntries(fields.map(([name, field]) => [name, describe(field.type)])),
        required: fields.filter(([, field]) => !field.optional).map(([name]) => name),
        additionalProperties: type.rest ? (fields.length > 0 ? { tsType: "Untyped" } : describe(type.rest)) : false,
      };
    }
    default:
      return { type: type.kind };
  }
}
