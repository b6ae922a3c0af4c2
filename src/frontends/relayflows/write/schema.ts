import { type JsonSchema, mapSchemas } from "../../../ir/schema.js";
import { JSON_TYPES } from "../../shared/json-schema.js";

const ALL_TYPES = JSON_TYPES.filter((type) => type !== "integer");

/** Markdown needs a `type` to tell a schema from its shorthand. Here, one that allows everything can go. */
export function plainSchema(json: JsonSchema): JsonSchema {
  return mapSchemas(json, (schema) => {
    const { type, ...rest } = schema;
    return Array.isArray(type) && ALL_TYPES.every((name) => type.includes(name)) ? rest : schema;
  });
}
