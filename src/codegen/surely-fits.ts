import type { JsonSchema } from "../ir/schema.js";
import { membersOf, type Type } from "../ir/types.js";

const SHAPE_KEYWORDS = ["type", "properties", "required", "items", "description", "title"];

/**
 * Whether every value of `type` passes `schema` unchanged, so that a validator would have nothing to do.
 * When in doubt it says no.
 */
export function surelyFits(type: Type, schema: JsonSchema | boolean): boolean {
  if (typeof schema === "boolean") return schema;
  if (!Object.keys(schema).every((keyword) => SHAPE_KEYWORDS.includes(keyword))) return false;
  if (schema.type === undefined) return !schema.properties && !schema.required && schema.items === undefined;
  return membersOf(type).every((member) => memberFits(member, schema));
}

function memberFits(type: Type, { type: wanted, items = {}, properties = {}, required = [] }: JsonSchema): boolean {
  switch (type.kind) {
    case "literal":
      return wanted === "integer" ? Number.isInteger(type.value) : wanted === typeof type.value;
    case "number":
      return wanted === "number" || (wanted === "integer" && type.integer === true);
    case "array":
      return wanted === "array" && surelyFits(type.item, items);
    case "object": {
      const fieldFits = ([name, schema]: [string, JsonSchema]) => {
        const field = type.fields.get(name);
        if (!field) return !type.rest;
        // The validator drops an optional field's `null`.
        const mayBeNull = membersOf(field.type).some(({ kind }) => ["null", "any", "deferred"].includes(kind));
        return surelyFits(field.type, schema) && (required.includes(name) || !mayBeNull);
      };
      const isGiven = (name: string) => type.fields.has(name) && !type.fields.get(name)?.optional;
      return wanted === "object" && required.every(isGiven) && Object.entries(properties).every(fieldFits);
    }
    default:
      return wanted === type.kind;
  }
}
