// JSON Schema's keywords and what each takes, so that a mistake in one is found at its line.

import { isRecord } from "../../../runtime-lib/values.js";
import { type JsonSchema, SUBSCHEMAS } from "../../ir/schema.js";
import type { Json } from "../../ir/types.js";

export const JSON_TYPES = ["string", "number", "integer", "boolean", "object", "array", "null"];

interface Rule {
  expected: string;
  help?: string;
  accepts(value: Json): boolean;
}

const isString = (value: Json) => typeof value === "string";
const isNames = (value: Json) => Array.isArray(value) && value.every(isString);

function isPattern(value: Json): boolean {
  try {
    return typeof value === "string" && Boolean(new RegExp(value, "u"));
  } catch {
    return false;
  }
}

const RULES: [keywords: string[], Rule][] = [
  [
    ["type"],
    {
      expected: `one of ${JSON_TYPES.join(", ")}, or a list of them`,
      accepts: (value) =>
        [value].flat().length > 0 && [value].flat().every((name) => JSON_TYPES.includes(String(name))),
    },
  ],
  [
    ["enum"],
    { expected: "a list with at least one value", accepts: (value) => Array.isArray(value) && value.length > 0 },
  ],
  [
    ["required"],
    {
      expected: "a list of field names",
      help: "To make a field optional, put `?` after its name, as in `note?: string`.",
      accepts: isNames,
    },
  ],
  [
    ["dependentRequired"],
    {
      expected: "a mapping to lists of names",
      accepts: (value) => isRecord(value) && Object.values(value).every(isNames),
    },
  ],
  [["pattern"], { expected: "a regular expression", accepts: isPattern }],
  [
    ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"],
    { expected: "a number", accepts: (value) => typeof value === "number" },
  ],
  [["multipleOf"], { expected: "a number above 0", accepts: (value) => typeof value === "number" && value > 0 }],
  [
    ["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "minContains", "maxContains"],
    { expected: "a whole number from 0 up", accepts: (value) => Number.isInteger(value) && Number(value) >= 0 },
  ],
  [
    ["uniqueItems", "nullable", "readOnly", "writeOnly", "deprecated"],
    { expected: "true or false", accepts: (value) => typeof value === "boolean" },
  ],
  [
    ["title", "description", "format", "$ref", "$schema", "$id", "$comment", "contentEncoding", "contentMediaType"],
    { expected: "a text", accepts: isString },
  ],
  [["const", "default", "examples"], { expected: "a value", accepts: () => true }],
];

export const VALUE_KEYWORDS = new Map(
  RULES.flatMap(([keywords, rule]) => keywords.map((keyword) => [keyword, rule] as const)),
);

export const KEYWORDS = [...VALUE_KEYWORDS.keys(), ...Object.values(SUBSCHEMAS).flat()];

const RANGES = [
  ["minimum", "maximum"],
  ["minLength", "maxLength"],
  ["minItems", "maxItems"],
] as const;

/** Two keywords of the schema that no value can satisfy together. */
export function contradictionIn(schema: JsonSchema): { keyword: string; message: string; help: string } | undefined {
  for (const [least, most] of RANGES) {
    if (Number(schema[least]) > Number(schema[most]))
      return { keyword: most, message: `\`${most}\` is below \`${least}\`, so no value fits.`, help: "Swap them." };
  }
  const kind = schema.type === "integer" ? "number" : schema.type;
  if (!schema.enum || (kind !== "string" && kind !== "number") || schema.enum.some((value) => typeof value === kind))
    return undefined;
  return {
    keyword: "enum",
    message: `None of these values is a \`${kind}\`, so no value fits.`,
    help: kind === "string" ? "Put them in quotes, or remove `type`." : "Write numbers, or remove `type`.",
  };
}
