import type { Span } from "./source.js";
import { type Json, membersOf, type Type } from "./types.js";

export interface JsonSchema {
  type?: string | string[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: JsonSchema | boolean;
  items?: JsonSchema;
  enum?: Json[];
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  allOf?: JsonSchema[];
  description?: string;
  default?: Json;
  [keyword: string]: unknown;
}

/** A declared shape: `json` validates values when the workflow runs, and `type` checks expressions before. */
export interface Schema {
  json: JsonSchema;
  type: Type;
  span: Span;
  /** Where the parts of `json` stand: the name of each field, and the value of each default. */
  spans?: Record<"names" | "defaults", ReadonlyMap<JsonSchema, Span>>;
}

/** Where the innermost field of `path` is declared. `[]` stands for an array's items. */
export function spanOfField({ json, span, spans }: Schema, path: string[]): Span {
  let [part, found]: [JsonSchema | undefined, Span] = [json, span];
  for (const name of path) {
    part = name === "[]" ? part?.items : part?.properties?.[name];
    found = (part && spans?.names.get(part)) ?? found;
  }
  return found;
}

/** The keywords whose values are schemas, by how they hold them. */
export const SUBSCHEMAS = {
  one: [
    "items",
    "additionalProperties",
    "not",
    "if",
    "then",
    "else",
    "contains",
    "propertyNames",
    "unevaluatedProperties",
  ],
  list: ["anyOf", "oneOf", "allOf", "prefixItems"],
  named: ["properties", "patternProperties", "$defs", "definitions", "dependentSchemas"],
};

/** Rebuilds `schema` with `change` applied to each schema in it, innermost first. */
export function mapSchemas(schema: JsonSchema, change: (schema: JsonSchema) => JsonSchema): JsonSchema {
  const recur = (inner: unknown) => (typeof inner === "object" ? mapSchemas(inner as JsonSchema, change) : inner);
  const entries = Object.entries(schema).map(([keyword, value]) => {
    if (SUBSCHEMAS.one.includes(keyword)) return [keyword, recur(value)];
    if (SUBSCHEMAS.list.includes(keyword)) return [keyword, (value as unknown[]).map(recur)];
    if (!SUBSCHEMAS.named.includes(keyword)) return [keyword, value];
    return [keyword, Object.fromEntries(Object.entries(value as object).map(([name, inner]) => [name, recur(inner)]))];
  });
  return change(Object.fromEntries(entries));
}

/** The schema that takes the values of `type`, and, as schemas do, objects with further fields. */
export function schemaOfType(type: Type): JsonSchema {
  switch (type.kind) {
    case "any":
    case "deferred":
      return {};
    case "number":
      return { type: type.integer ? "integer" : "number" };
    case "literal":
      return { enum: [type.value] };
    case "array":
      return { type: "array", items: schemaOfType(type.item) };
    case "union": {
      const literals = membersOf(type).flatMap((member) => (member.kind === "literal" ? [member.value] : []));
      if (type.members.length === 0) return { not: {} };
      return literals.length === type.members.length ? { enum: literals } : { anyOf: type.members.map(schemaOfType) };
    }
    case "object": {
      const fields = [...type.fields];
      return {
        type: "object",
        properties: Object.fromEntries(fields.map(([name, field]) => [name, schemaOfType(field.type)])),
        required: fields.filter(([, field]) => !field.optional).map(([name]) => name),
        ...(type.rest && { additionalProperties: schemaOfType(type.rest) }),
      };
    }
    default:
      return { type: type.kind };
  }
}
