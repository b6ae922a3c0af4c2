import { nearest } from "../../../runtime-lib/nearest.js";
import { suggest, suggestion } from "../../diagnostics/define.js";
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import { type JsonSchema, type Schema, SUBSCHEMAS } from "../../ir/schema.js";
import type { Name, Span } from "../../ir/source.js";
import { resolveReference, typeOfSchema } from "../../ir/type-of-schema.js";
import { ANY } from "../../ir/types.js";
import { LIMITS, LimitExceeded } from "../../support/limits.js";
import { Fields, withoutRepeats } from "./fields.js";
import { contradictionIn, JSON_TYPES, KEYWORDS, VALUE_KEYWORDS } from "./json-schema.js";
import { describeNode, type Mapping, type Node, type Pair, toJson } from "./tree.js";

export const SHORTHANDS = ["string", "number", "integer", "boolean", "object", "any"];
const FOREIGN_NAMES: Record<string, string> = {
  str: "string",
  text: "string",
  int: "integer",
  float: "number",
  bool: "boolean",
  array: "[any]",
  list: "[any]",
  dict: "object",
  map: "object",
};
export const MARKS_OF_JSON_SCHEMA = ["properties", "items", "enum", "anyOf", "oneOf", "allOf", "$ref"];

/** Reads a schema in shorthand, in JSON Schema, or in any mix of the two. */
export function readSchema(node: Node, diagnostics: Diagnostics): Schema {
  return new SchemaReader(diagnostics).finish(node, (reader) => reader.schema(node));
}

/** Reads `inputs` or `outputs`, whose top level is fields whatever their names. */
export function readFields(mapping: Mapping, diagnostics: Diagnostics, { filled = false } = {}): Schema {
  return new SchemaReader(diagnostics).finish(mapping, (reader) => reader.fields(mapping.pairs, filled), filled);
}

class SchemaReader {
  private readonly references: { owner: JsonSchema; span: Span }[] = [];
  private readonly spans = { names: new Map<JsonSchema, Span>(), defaults: new Map<JsonSchema, Span>() };

  constructor(private readonly diagnostics: Diagnostics) {}

  finish(node: Node, read: (reader: this) => JsonSchema, filled = false): Schema {
    const json = read(this);
    this.checkReferences(json);
    try {
      return { json, type: typeOfSchema(json, { filled }), span: node.span, spans: this.spans };
    } catch (error) {
      if (!(error instanceof LimitExceeded)) throw error;
      this.diagnostics.add("limit-exceeded", node.span, {
        what: `a schema that expands to more than ${LIMITS.expandedValues} parts, or nests too deep`,
      });
      return { json: {}, type: ANY, span: node.span };
    }
  }

  schema(node: Node): JsonSchema {
    if (node.kind === "invalid") return {};
    if (node.kind === "mapping") return isJsonSchema(node) ? this.keywords(node) : this.fields(node.pairs);
    if (node.kind === "list") {
      const [item, extra] = node.items;
      if (item && !extra) return { type: "array", items: this.schema(item) };
      if (!item)
        return this.invalid(
          node.span,
          "`[]` does not say what the array holds.",
          "Write the type of its items, as in `[string]` or `[any]`.",
        );
      return this.invalid(
        node.span,
        "An array has one type for its items.",
        "Write `[T]`, or `{ enum: [a, b] }` for a choice of values.",
      );
    }
    const name = node.text.value;
    if (SHORTHANDS.includes(name)) return name === "any" ? {} : { type: name };
    return this.invalid(
      node.span,
      name ? `${describeNode(node)} is not a type.` : "The type is missing.",
      typeAdvice(name),
    );
  }

  /** With `filled`, a field that has a default may be left out. */
  fields(pairs: Pair[], filled = false): JsonSchema {
    const named = pairs.map(({ key, value }) => ({
      key: { ...key, text: key.text.replace(/\?$/, "") },
      value,
      optional: key.text.endsWith("?"),
    }));
    const kept = new Set(withoutRepeats(named, this.diagnostics));
    const fields = named
      .filter((pair) => kept.has(pair))
      .map(({ key, value, optional }) => ({ name: key.text, schema: this.named(key, this.schema(value)), optional }));
    if (fields.length === 0) return { type: "object" };
    return {
      type: "object",
      properties: Object.fromEntries(fields.map(({ name, schema }) => [name, schema])),
      required: fields
        .filter(({ optional, schema }) => !optional && !(filled && "default" in schema))
        .map(({ name }) => name),
    };
  }

  private named<Part extends JsonSchema | boolean>({ span }: Name, schema: Part): Part {
    if (typeof schema === "object") this.spans.names.set(schema, span);
    return schema;
  }

  private keywords({ pairs, span }: Mapping): JsonSchema {
    const fields = new Fields(
      pairs,
      { owner: "JSON Schema", keys: KEYWORDS, span, reportOther: ({ text }) => text.startsWith("x-") },
      this.diagnostics,
    );
    const schema: JsonSchema = {};
    for (const { key, value } of pairs) {
      if (key.text === "type" && isShorthandOnly(value)) Object.assign(schema, this.schema(value));
      else if (fields.has(key.text)) schema[key.text] = this.keyword(key.text, value, fields);
      // The validator is told the dialect, and identifiers would clash between schemas.
      if (schema[key.text] === undefined || key.text === "$schema" || key.text === "$id") delete schema[key.text];
    }
    const contradiction = contradictionIn(schema);
    if (contradiction)
      this.invalid(fields.node(contradiction.keyword)?.span ?? span, contradiction.message, contradiction.help);
    if (schema.$ref !== undefined) this.references.push({ owner: schema, span: fields.node("$ref")?.span ?? span });
    if (schema.nullable && schema.type) schema.type = [...new Set([schema.type, "null"].flat())];
    delete schema.nullable;
    // Without a type, `properties` would let any string through.
    const implied = schema.properties ? "object" : schema.items && "array";
    const whole = implied && !schema.type ? { type: implied, ...schema } : schema;
    const fallback = fields.node("default");
    if (fallback && "default" in whole) this.spans.defaults.set(whole, fallback.span);
    return whole;
  }

  private keyword(keyword: string, node: Node, fields: Fields): unknown {
    if (node.kind === "invalid") return undefined;
    if (SUBSCHEMAS.one.includes(keyword)) return this.subschema(node);
    if (SUBSCHEMAS.named.includes(keyword)) {
      return Object.fromEntries(
        (fields.entries(keyword) ?? []).map(({ key, value }) => [key.text, this.named(key, this.subschema(value))]),
      );
    }
    if (SUBSCHEMAS.list.includes(keyword)) {
      if (node.kind === "list" && node.items.length > 0) return node.items.map((item) => this.subschema(item));
      return fields.reject(keyword, node, "a list of schemas");
    }
    // To YAML, the `null` in `type: [string, null]` is no text.
    const value =
      keyword === "type" && node.kind === "list"
        ? [...new Set(node.items.map((item) => String(toJson(item))))]
        : toJson(node);
    const rule = VALUE_KEYWORDS.get(keyword);
    if (rule?.accepts(value)) return value;
    const help = keyword === "type" && typeof value === "string" ? typeAdvice(value, JSON_TYPES) : rule?.help;
    return fields.reject(keyword, node, rule?.expected ?? "", help);
  }

  /** Inside JSON Schema, a mapping is JSON Schema unless it can only be shorthand. */
  private subschema(node: Node): JsonSchema | boolean {
    if (node.kind === "scalar" && typeof node.value === "boolean") return node.value;
    if (node.kind !== "mapping") return this.schema(node);
    const isFields =
      isShorthand(node) && !isJsonSchema(node) && node.pairs.some(({ key }) => !KEYWORDS.includes(key.text));
    return isFields ? this.fields(node.pairs) : this.keywords(node);
  }

  private checkReferences(root: JsonSchema): void {
    for (const { owner, span } of this.references) {
      const target = resolveReference(root, String(owner.$ref));
      if (target && !leadsTo(root, target, owner, new Set())) continue;
      const message = target
        ? "This `$ref` leads back to itself."
        : `\`${owner.$ref}\` points at nothing in this schema.`;
      this.invalid(span, message, "Point it at a schema under this one's `$defs`, as in `#/$defs/name`.");
      delete owner.$ref;
    }
  }

  private invalid(span: Span, message: string, help: string): JsonSchema {
    this.diagnostics.add("invalid-schema", span, { message, help });
    return {};
  }
}

/** Whether validating against `from` comes to `goal` without descending into the value, which would never end. */
function leadsTo(root: JsonSchema, from: JsonSchema, goal: JsonSchema, seen: Set<JsonSchema>): boolean {
  if (from === goal) return true;
  if (seen.has(from) || seen.size > LIMITS.expressionTerms) return false;
  seen.add(from);
  const referred = typeof from.$ref === "string" ? resolveReference(root, from.$ref) : undefined;
  const next = [referred, from.anyOf, from.oneOf, from.allOf].flat().filter((schema) => typeof schema === "object");
  return next.some((schema) => leadsTo(root, schema, goal, seen));
}

function isShorthand(node: Node): boolean {
  if (node.kind === "scalar") return SHORTHANDS.includes(node.text.value);
  if (node.kind === "list") return node.items.length === 1 && node.items.every(isShorthand);
  return node.kind === "mapping" && (isJsonSchema(node) || node.pairs.every(({ value }) => isShorthand(value)));
}

/** A `type` that JSON Schema has no word for, as in `{ type: [string], default: [] }`. */
function isShorthandOnly(node: Node): boolean {
  if (node.kind === "scalar") return node.text.value === "any";
  const isQuoted = node.kind === "list" && node.items.some((item) => item.kind === "scalar" && item.quoted);
  return !isQuoted && isShorthand(node);
}

const verdicts = new WeakMap<Mapping, boolean>();

/** `{ type: string, description: string }` is two fields, and `{ type: string, description: "A name" }` one string. */
function isJsonSchema(mapping: Mapping): boolean {
  if (!verdicts.has(mapping)) verdicts.set(mapping, judge(mapping));
  return verdicts.get(mapping) === true;
}

function judge({ pairs }: Mapping): boolean {
  const has = (key: string) => pairs.some((pair) => pair.key.text === key);
  const typeNode = pairs.find(({ key }) => key.text === "type")?.value;
  const types = typeNode ? [toJson(typeNode)].flat().map(String) : [];
  const namesType = types.length > 0 && types.every((name) => JSON_TYPES.includes(name));
  if (namesType && typeNode?.kind === "scalar") {
    if (
      pairs.length === 1 ||
      (types[0] === "object" && (has("properties") || has("additionalProperties"))) ||
      (types[0] === "array" && has("items"))
    )
      return true;
  }
  // Beside a default or a description in words, `type` is the keyword even if its value is shorthand or misspelt.
  const isRemark = ({ key, value }: Pair) =>
    key.text === "default"
      ? !isShorthand(value)
      : key.text === "description" && value.kind === "scalar" && /\s/.test(value.text.value);
  if (!namesType && !MARKS_OF_JSON_SCHEMA.some(has) && !(typeNode && pairs.some(isRemark))) return false;
  // A misspelt keyword is reported as that, not as a field with an odd type.
  const isKeyword = ({ key, value }: Pair) =>
    KEYWORDS.includes(key.text) || (!isShorthand(value) && nearest(key.text, KEYWORDS) !== undefined);
  return pairs.every(isKeyword) && !pairs.every(({ value }) => isShorthand(value));
}

function typeAdvice(name: string, known = SHORTHANDS): string {
  if (name.endsWith("?")) return "The `?` of an optional field goes after its name, as in `note?: string`.";
  if (name.endsWith("[]")) return `Write \`[${name.slice(0, -2)}]\`.`;
  if (name.includes("|")) return "Write a choice of values as `{ enum: [a, b] }`.";
  const meant = Object.hasOwn(FOREIGN_NAMES, name) && FOREIGN_NAMES[name];
  return meant ? suggestion(meant) : suggest(name, known);
}
