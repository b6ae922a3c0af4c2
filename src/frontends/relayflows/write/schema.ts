import { type JsonSchema, mapSchemas } from "../../../ir/schema.js";
import { JSON_TYPES } from "../../shared/json-schema.js";

const ALL_TYPES = JSON_TYPES.filter((type) => type !== "integer");

/** Without what Markdown's spelling adds to no effect: an `allOf` around it, a `type` of all types, no `required`. */
export function plainSchema(json: JsonSchema): JsonSchema {
  const [only, ...others] = Object.keys(json).length === 1 ? (json.allOf ?? []) : [];
  return mapSchemas(typeof only === "object" && others.length === 0 ? only : json, (schema) => {
    const { type, required } = schema;
    const isIdle = (keyword: string) =>
      keyword === "type"
        ? Array.isArray(type) && ALL_TYPES.every((name) => type.includes(name))
        : keyword === "required" && required?.length === 0;
    return Object.fromEntries(Object.entries(schema).filter(([keyword]) => !isIdle(keyword)));
  });
}
