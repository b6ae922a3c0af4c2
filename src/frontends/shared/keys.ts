// The keys of a mapping, each with what it takes. `Fields` reads by these tables, and JSON Schemas are made of them.
import type { Meaning } from "../../diagnostics/mentions.js";
import type { JsonSchema } from "../../ir/schema.js";
import type { Json } from "../../ir/types.js";

export type Keys = Readonly<Record<string, JsonSchema>>;

/** A format that has no JSON Schema needs only the names. */
export type KnownKeys = Keys | readonly string[];

const isTable = (keys: KnownKeys): keys is Keys => !Array.isArray(keys);

export const namesOf = (keys: KnownKeys): readonly string[] => (isTable(keys) ? Object.keys(keys) : keys);

export const definitionOf = (keys: KnownKeys, key: string): JsonSchema | undefined =>
  isTable(keys) ? keys[key] : undefined;

/** For an editor. Those that are `given` need not be offered again. */
export const keyMeanings = (keys: KnownKeys, given: readonly string[]): Meaning[] =>
  namesOf(keys).map((name) => ({
    name,
    kind: "key",
    about: definitionOf(keys, name)?.description,
    isOutOfPlace: given.includes(name),
  }));

export const flag = (description: string): JsonSchema => ({ description, type: "boolean" });

export const count = (description: string, minimum = 0, maximum?: number): JsonSchema => ({
  description,
  type: "integer",
  minimum,
  maximum,
});

export const choice = (description: string, options: readonly Json[]): JsonSchema => ({
  description,
  enum: [...options],
});

export const list = (description: string, items: JsonSchema): JsonSchema => ({ description, type: "array", items });

export type MappingSchema = JsonSchema & { properties: Keys; required: string[] };

/** With these keys and no others. */
export const mapping = (description: string, keys: Keys, ...required: string[]): MappingSchema => ({
  description,
  type: "object",
  properties: keys,
  required,
  additionalProperties: false,
});

/** With keys of the author's own. */
export const named = (description: string, values: JsonSchema): JsonSchema => ({
  description,
  type: "object",
  additionalProperties: values,
});

/** A mapping whose `type` says which of `kinds` it is. Unlike `oneOf`, this gets an author only that kind's errors. */
export const tagged = (description: string, kinds: Record<string, JsonSchema>): JsonSchema => ({
  description,
  type: "object",
  properties: { type: { enum: Object.keys(kinds) } },
  required: ["type"],
  allOf: Object.entries(kinds).map(([kind, schema]) => ({
    if: { properties: { type: { const: kind } }, required: ["type"] },
    // biome-ignore lint/suspicious/noThenProperty: JSON Schema's keyword
    then: schema,
  })),
});

export const mapValues = <Key extends string, From, To>(
  table: Record<Key, From>,
  change: (value: From, key: Key) => To,
) =>
  Object.fromEntries(Object.entries<From>(table).map(([key, value]) => [key, change(value, key as Key)])) as Record<
    Key,
    To
  >;
