import { field, isRecord } from "../../runtime-lib/values.js";
import { LIMITS, LimitExceeded } from "../support/limits.js";
import type { JsonSchema } from "./schema.js";
import {
  ANY,
  arrayOf,
  BOOLEAN,
  type Field,
  INTEGER,
  type Json,
  NEVER,
  NULL,
  NUMBER,
  STRING,
  type Type,
  typeOfValue,
  union,
  without,
} from "./types.js";

const SCALARS: Record<string, Type> = {
  string: STRING,
  number: NUMBER,
  integer: INTEGER,
  boolean: BOOLEAN,
  null: NULL,
};

/** Follows a `$ref` such as `#/$defs/node`. */
export function resolveReference(root: JsonSchema, reference: string): JsonSchema | undefined {
  if (!/^#(\/|$)/.test(reference)) return undefined;
  const keys = reference
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  const target = keys.reduce<unknown>((schema, key) => field(schema, key), root);
  return isRecord(target) ? target : undefined;
}

/** The type of the values that a schema takes. With `filled`, fields that have a default count as present. */
export function typeOfSchema(root: JsonSchema, { filled = false } = {}): Type {
  const following = new Set<JsonSchema>();
  let visits = 0;

  function typeOf(schema: JsonSchema | boolean | undefined): Type {
    if (typeof schema !== "object") return schema === false ? NEVER : ANY;
    // Types are finite, so a schema is `any` where it comes back to itself. Its validator still goes all the way.
    if (following.has(schema)) return ANY;
    if (++visits > LIMITS.expandedValues || following.size > LIMITS.nesting * 2) throw new LimitExceeded();
    following.add(schema);
    const alternatives = schema.anyOf ?? schema.oneOf;
    const parts = [
      ownType(schema),
      ...(typeof schema.$ref === "string" ? [typeOf(resolveReference(root, schema.$ref))] : []),
      ...(schema.allOf ?? []).map(typeOf),
      ...(alternatives ? [union(alternatives.map(typeOf))] : []),
    ];
    following.delete(schema);
    return parts.reduce(intersect);
  }

  function ownType(schema: JsonSchema): Type {
    const values = "const" in schema ? [schema.const as Json] : schema.enum;
    if (values)
      return union(
        values.map((value) => (typeof value === "object" ? typeOfValue(value) : { kind: "literal", value })),
      );
    const names =
      schema.type ?? (schema.properties ? "object" : schema.items || schema.prefixItems ? "array" : undefined);
    return names === undefined ? ANY : union([names].flat().map((name) => namedType(name, schema)));
  }

  function namedType(name: string, schema: JsonSchema): Type {
    if (name === "array") return arrayOf(schema.prefixItems ? ANY : typeOf(schema.items));
    if (name !== "object") return SCALARS[name] ?? ANY;
    const { properties = {}, required = [], additionalProperties } = schema;
    const fields = new Map(required.map((key): [string, Field] => [key, { type: ANY }]));
    for (const [key, property] of Object.entries(properties)) {
      const optional = !fields.delete(key) && !(filled && property.default !== undefined);
      const type = typeOf(property);
      fields.set(key, { type: optional ? without(type, (member) => member.kind === "null") : type, optional });
    }
    const isOpen = additionalProperties ?? (!schema.properties || Boolean(schema.patternProperties));
    return { kind: "object", fields, rest: isOpen ? typeOf(schema.patternProperties ? true : isOpen) : undefined };
  }

  return typeOf(root);
}

/** Close enough for `allOf`, which in practice adds fields to an object. */
function intersect(a: Type, b: Type): Type {
  if (a.kind === "any") return b;
  if (b.kind === "union" && a.kind === "object") return union(b.members.map((member) => intersect(a, member)));
  if (a.kind !== "object" || b.kind !== "object") return a;
  const fields = new Map(a.fields);
  for (const [name, added] of b.fields) {
    const own = fields.get(name);
    fields.set(name, own ? { type: intersect(own.type, added.type), optional: own.optional && added.optional } : added);
  }
  return { kind: "object", fields, rest: a.rest && b.rest };
}
