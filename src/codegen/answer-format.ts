import type { AnswerFormat } from "../../runtime-lib/models/model.js";
import { PROVIDERS } from "../builtins/providers.js";
import { type JsonSchema, mapSchemas } from "../ir/schema.js";
import { sizeOf } from "../ir/types.js";
import type { StepOf } from "../ir/workflow.js";

const ENVELOPE = "result";

/** Providers refuse these at the root, strict or not. */
const NOT_AT_ROOT = ["anyOf", "oneOf", "allOf", "enum", "const", "not", "$ref"];

/** What every provider's strict mode takes. */
const STRICT_KEYWORDS = [
  "type",
  "properties",
  "required",
  "additionalProperties",
  "items",
  "enum",
  "anyOf",
  "description",
  "$ref",
  "$defs",
];
/** Providers differ on these, so they are told to the model in words. The validator enforces them either way. */
const CONSTRAINTS = /^(min|max|exclusive|multipleOf$|pattern$|format$|uniqueItems$)/;
const ANNOTATIONS = /^(title|default|examples|deprecated|readOnly|writeOnly|\$comment|content\w+)$/;
/** OpenAI's limits for strict schemas: 5,000 properties and 10 levels, and 1,000 enum values. */
const STRICT_LIMITS = { parts: 5000, depth: 10, enumValues: 1000 };
/** Anthropic compiles a schema into a grammar, and refuses one with more unions than this. */
const ANTHROPIC_MOST_UNIONS = 16;

/** Puts the author's schema into the form that the step's provider takes. */
export function answerFormatOf({ schema, model }: Pick<StepOf<"llm">, "schema" | "model">): AnswerFormat {
  const isObject = schema.json.type === "object" && !NOT_AT_ROOT.some((keyword) => keyword in schema.json);
  const whole = isObject ? schema.json : inEnvelope(schema.json);
  const envelope = isObject ? undefined : ENVELOPE;
  const name = model.model?.kind === "literal" ? String(model.model.value) : "";
  if (!(model.structured ?? !PROVIDERS.get(model.provider.text)?.withoutSchemas?.test(name)))
    return { mode: "json", schema: whole, envelope };

  const { parts, depth } = sizeOf(schema.type);
  const fits = parts <= STRICT_LIMITS.parts && depth + Number(!isObject) <= STRICT_LIMITS.depth;
  const strict = fits ? strictForm(whole, model.provider.text === "openai") : undefined;
  const isAnthropic = model.provider.text === "anthropic" || name.startsWith("anthropic/");
  if (strict && !(isAnthropic && countUnions(strict) > ANTHROPIC_MOST_UNIONS))
    return { mode: "strict", schema: strict, envelope };
  return { mode: "loose", schema: mapSchemas(whole, spelledOut), envelope };
}

function countUnions(schema: JsonSchema): number {
  let count = 0;
  mapSchemas(schema, (part) => {
    if (part.anyOf || Array.isArray(part.type)) count++;
    return part;
  });
  return count;
}

/** Providers want `properties` and `items` even where anything goes, and some close an object that does not say. */
function spelledOut(schema: JsonSchema): JsonSchema {
  const types = [schema.type ?? []].flat();
  return {
    ...(types.includes("object") && !schema.properties && { properties: {}, additionalProperties: true }),
    ...(types.includes("array") && { items: {} }),
    ...schema,
  };
}

function inEnvelope(schema: JsonSchema): JsonSchema {
  const moved = (part: JsonSchema) =>
    typeof part.$ref === "string" && !part.$ref.startsWith("#/$defs/")
      ? { ...part, $ref: `#/properties/${ENVELOPE}${part.$ref.slice(1)}` }
      : part;
  const { $defs, ...inner } = mapSchemas(schema, moved);
  return { type: "object", properties: { [ENVELOPE]: inner }, required: [ENVELOPE], ...($defs ? { $defs } : {}) };
}

/**
 * Every object closed and every field required, with `null` for an optional one.
 * Nothing, if that would change the meaning.
 */
function strictForm(schema: JsonSchema, takesReferences: boolean): JsonSchema | undefined {
  let isExpressible = true;
  let enumValues = 0;
  const strict = mapSchemas(schema, (part) => {
    const { oneOf, const: only, ...rest } = part;
    const entries = Object.entries(rest).filter(([keyword]) => !ANNOTATIONS.test(keyword));
    const result: JsonSchema = Object.fromEntries(entries.filter(([keyword]) => !CONSTRAINTS.test(keyword)));
    const hints = entries
      .filter(([keyword]) => CONSTRAINTS.test(keyword))
      .map(([keyword, value]) => `${keyword}: ${value}`);
    if (hints.length > 0) result.description = `${result.description ?? ""} (${hints.join(", ")})`.trim();
    if (oneOf) result.anyOf = oneOf;
    if ("const" in part) result.enum = [only as never];
    if (result.enum && !result.type) {
      const types = [...new Set(result.enum.map((value) => (value === null ? "null" : typeof value)))];
      result.type = types.length === 1 ? types[0] : types;
    }
    enumValues += result.enum?.length ?? 0;
    isExpressible &&= canBeStrict(result, takesReferences) && !(oneOf && part.anyOf);
    // Nothing may stand beside a `$ref`.
    if (result.$ref && result.description) return { anyOf: [{ $ref: result.$ref }], description: result.description };
    return result.properties ? closed(result, result.properties) : result;
  });
  return isExpressible && enumValues <= STRICT_LIMITS.enumValues ? strict : undefined;
}

function canBeStrict(schema: JsonSchema, takesReferences: boolean): boolean {
  const types = [schema.type ?? []].flat();
  const { properties = {}, required = [], additionalProperties, items, anyOf = [] } = schema;
  if (!Object.keys(schema).every((keyword) => STRICT_KEYWORDS.includes(keyword))) return false;
  if ([...Object.values(properties), ...anyOf].some((inner) => typeof inner !== "object")) return false;
  if (schema.enum && types.filter((type) => type !== "null").length > 1) return false;
  if (schema.$ref !== undefined) {
    const standsAlone = Object.keys(schema).every((keyword) => keyword === "$ref" || keyword === "description");
    return takesReferences && standsAlone && /^#(\/\$defs\/[^/]+)?$/.test(String(schema.$ref));
  }
  if (types.includes("object"))
    return (
      Boolean(schema.properties) &&
      !additionalProperties &&
      !schema.anyOf &&
      required.every((name) => Object.hasOwn(properties, name))
    );
  return types.includes("array") ? typeof items === "object" : types.length > 0 || anyOf.length > 0;
}

function closed(schema: JsonSchema, properties: Record<string, JsonSchema>): JsonSchema {
  const entries = Object.entries(properties).map(([name, inner]) => [
    name,
    schema.required?.includes(name) ? inner : nullable(inner),
  ]);
  return {
    ...schema,
    properties: Object.fromEntries(entries),
    required: Object.keys(properties),
    additionalProperties: false,
  };
}

function nullable(schema: JsonSchema): JsonSchema {
  const { description, ...inner } = schema;
  const alternatives = inner.anyOf ?? [inner];
  const takesNull = (part: JsonSchema) => [part.type].flat().includes("null") && part.enum?.includes(null) !== false;
  return alternatives.some(takesNull) ? schema : { anyOf: [...alternatives, { type: "null" }], description };
}
