// Writes a schema in shorthand as far as that says the same, and as JSON Schema from there on.
import { type JsonSchema, mapSchemas } from "../../../ir/schema.js";
import { JSON_TYPES, KEYWORDS } from "../../shared/json-schema.js";
import { MARKS_OF_JSON_SCHEMA, SHORTHANDS } from "../../shared/schemas.js";
import type { Value } from "./layout.js";

export function writeSchema(schema: JsonSchema): Value {
  const keywords = Object.keys(schema).filter((keyword) => schema[keyword] !== undefined);
  const hasOnly = (...allowed: string[]) => keywords.every((keyword) => allowed.includes(keyword));
  const { type, items, properties = {}, required = [] } = schema;
  if (keywords.length === 0) return "any";
  if (typeof type === "string" && SHORTHANDS.includes(type) && hasOnly("type")) return type;
  if (type === "array" && typeof items === "object" && hasOnly("type", "items")) return [writeSchema(items)];
  const names = Object.keys(properties);
  const isFields =
    type === "object" &&
    hasOnly("type", "properties", "required") &&
    required.every((name) => names.includes(name)) &&
    names.every((name) => !name.endsWith("?") && typeof properties[name] === "object") &&
    // Fields that are all named like keywords could be read as those.
    names.some((name) => !KEYWORDS.includes(name)) &&
    !names.includes("type") &&
    !names.some((name) => MARKS_OF_JSON_SCHEMA.includes(name));
  if (isFields) return writeFields(schema);
  const explicit = mapSchemas(schema, withExplicitType);
  const isRecognised = explicit.type !== undefined || MARKS_OF_JSON_SCHEMA.some((mark) => mark in explicit);
  return (isRecognised ? explicit : { allOf: [explicit] }) as Value;
}

/** With `filled`, as for inputs, a default makes a field optional without a `?`. */
export function writeFields(
  { properties = {}, required = [] }: JsonSchema,
  { filled = false } = {},
): Map<string, Value> {
  return new Map(
    Object.entries(properties).map(([name, field]) => {
      const isMarked = !required.includes(name) && !(filled && "default" in field);
      return [isMarked ? `${name}?` : name, writeSchema(field)];
    }),
  );
}

/** In Markdown, `properties` implies an object, and `type: [string]` is an array. */
function withExplicitType(schema: JsonSchema): JsonSchema {
  if (Array.isArray(schema.type) && schema.type.length === 1) return { ...schema, type: schema.type[0] };
  if (schema.type !== undefined || !(schema.properties || schema.items)) return schema;
  return { type: JSON_TYPES.filter((type) => type !== "integer"), ...schema };
}
