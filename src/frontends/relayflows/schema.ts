// Plain JSON Schema, of any draft from 04 on, read into draft 2020-12. Unlike Markdown's, it has no shorthand.

import { nearest } from "../../../runtime-lib/nearest.js";
import { suggestion } from "../../diagnostics/define.js";
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import { type JsonSchema, type Schema, SUBSCHEMAS } from "../../ir/schema.js";
import type { Span } from "../../ir/source.js";
import { typeOfSchema } from "../../ir/type-of-schema.js";
import { LIMITS, LimitExceeded } from "../../support/limits.js";
import { withoutRepeats } from "../shared/fields.js";
import { KEYWORDS, VALUE_KEYWORDS } from "../shared/json-schema.js";
import { childOf } from "../shared/lookup.js";
import { describeNode, type Mapping, type Node, type Pair, toJson } from "../shared/tree.js";

const DRAFT = /^https?:\/\/json-schema\.org\/(?:draft-0(?<old>[467])|draft\/(?<year>2019-09|2020-12))\/schema#?$/;
const LATEST = 2020;
const NAMING_KEYWORDS = ["$id", "id", "$anchor", "$dynamicAnchor"];
const REFERRING_KEYWORDS = ["$ref", "$dynamicRef", "$recursiveRef"];
/** The validator would act on these, although they are no part of JSON Schema or of this schema's meaning. */
const DROPPED_KEYWORDS = ["$schema", "nullable", "additionalItems", "$recursiveAnchor"];

type Part = JsonSchema | boolean;

/** Gives nothing for a schema with mistakes. */
export function readJsonSchema(node: Node, diagnostics: Diagnostics): Schema | undefined {
  const { span } = node;
  const reader = new SchemaReader(diagnostics);
  const root = reader.read(node);
  if (root === undefined) return undefined;
  const json = typeof root === "object" ? root : root ? {} : { not: {} };
  try {
    return { json, type: typeOfSchema(json), span, spans: { names: reader.fieldSpans, defaults: new Map() } };
  } catch (error) {
    if (!(error instanceof LimitExceeded)) throw error;
    const what = `a schema that expands to more than ${LIMITS.expandedValues} parts, or nests too deep`;
    return void diagnostics.add("limit-exceeded", span, { what });
  }
}

class SchemaReader {
  readonly fieldSpans = new Map<JsonSchema, Span>();
  private draft = LATEST;
  private isSound = true;
  /** Each schema by its JSON pointer, and the pointer for each `$id` and anchor. */
  private readonly parts = new Map<string, Part>();
  private readonly names = new Map<string, string>();
  private readonly references = new Map<JsonSchema, Span>();

  constructor(private readonly diagnostics: Diagnostics) {}

  read(node: Node): Part | undefined {
    this.readDraft(childOf(node, "$schema"));
    const root = this.part(node, "#");
    for (const [owner, span] of this.references) this.resolve(owner, span);
    const looping = [...this.references].find(([owner]) => this.leadsBack(owner));
    if (looping)
      this.invalid(looping[1], "This `$ref` leads back to itself.", "Refer to it from a property or an item.");
    return this.isSound ? root : undefined;
  }

  private readDraft(node: Node | undefined): void {
    if (!node) return;
    const { old, year } = DRAFT.exec(String(toJson(node)))?.groups ?? {};
    if (old ?? year) this.draft = Number.parseInt(old ?? year ?? "", 10);
    else
      this.invalid(
        node.span,
        "This draft is not known.",
        "Use draft 04, 06, 07, 2019-09 or 2020-12, or remove `$schema`.",
      );
  }

  private part(node: Node, pointer: string): Part {
    let part: Part = {};
    if (node.kind === "mapping") part = this.keywords(node, pointer);
    else if (node.kind === "scalar" && typeof node.value === "boolean") part = node.value;
    else this.reject("A schema", node, "a mapping, `true` or `false`", "Write JSON Schema, as in `{ type: string }`.");
    this.parts.set(pointer, part);
    return part;
  }

  private keywords(mapping: Mapping, pointer: string): JsonSchema {
    const schema: JsonSchema = {};
    for (const pair of withoutRepeats(mapping.pairs, this.diagnostics).flatMap((pair) =>
      this.modernised(pair, mapping),
    )) {
      const { key, value } = pair;
      if (NAMING_KEYWORDS.includes(key.text))
        this.names.set(`${/anchor/i.test(key.text) ? "#" : ""}${toJson(value)}`, pointer);
      else if (KEYWORDS.includes(key.text)) schema[key.text] = this.keyword(pair, `${pointer}/${key.text}`);
      else this.ignore(pair);
      if (key.text === "$ref") this.references.set(schema, value.span);
    }
    return schema;
  }

  /** The pair as draft 2020-12 has it. */
  private modernised(pair: Pair, owner: Mapping): Pair[] {
    const { key, value } = pair;
    const renamed = (text: string, node = value): Pair => ({ key: { ...key, text }, value: node });
    const isTuple = this.draft < LATEST && childOf(owner, "items")?.kind === "list";
    if (isTuple && key.text === "items") return [renamed("prefixItems")];
    if (isTuple && key.text === "additionalItems") return [renamed("items")];
    if (DROPPED_KEYWORDS.includes(key.text)) return [];
    if (REFERRING_KEYWORDS.includes(key.text)) return [renamed("$ref")];
    if (key.text === "dependencies" && value.kind === "mapping") {
      const only = (lists: boolean) => ({
        ...value,
        pairs: value.pairs.filter((entry) => (entry.value.kind === "list") === lists),
      });
      return [renamed("dependentRequired", only(true)), renamed("dependentSchemas", only(false))];
    }
    // In draft 04, `exclusiveMinimum: true` is a remark on `minimum`.
    const bound = /^exclusiveM(inimum|aximum)$/.exec(key.text)?.[1];
    if (this.draft !== 4 || !bound || typeof toJson(value) !== "boolean") return [pair];
    const limit = childOf(owner, `m${bound}`);
    return limit && toJson(value) ? [renamed(key.text, limit)] : [];
  }

  private keyword({ key: { text: keyword }, value: node }: Pair, pointer: string): unknown {
    const subject = `\`${keyword}\``;
    if (SUBSCHEMAS.one.includes(keyword)) return this.part(node, pointer);
    if (SUBSCHEMAS.list.includes(keyword)) {
      if (node.kind !== "list" || node.items.length === 0) return this.reject(subject, node, "a list of schemas");
      return node.items.map((item, index) => this.part(item, `${pointer}/${index}`));
    }
    if (SUBSCHEMAS.named.includes(keyword)) {
      if (node.kind !== "mapping") return this.reject(subject, node, "a mapping of schemas");
      const entries = withoutRepeats(node.pairs, this.diagnostics).map(({ key, value }) => {
        if (keyword === "patternProperties" && !VALUE_KEYWORDS.get("pattern")?.accepts(key.text))
          this.invalid(key.span, "This is not a regular expression.", "Escape what is meant as itself.");
        const part = this.part(value, `${pointer}/${key.text.replaceAll("~", "~0").replaceAll("/", "~1")}`);
        if (typeof part === "object") this.fieldSpans.set(part, key.span);
        return [key.text, part];
      });
      return Object.fromEntries(entries);
    }
    // To YAML, the `null` in `type: [string, null]` is no text.
    const value =
      keyword === "type" && node.kind === "list" ? node.items.map((item) => String(toJson(item))) : toJson(node);
    const rule = VALUE_KEYWORDS.get(keyword);
    if (!rule?.accepts(value)) return this.reject(subject, node, rule?.expected ?? "");
    return keyword === "type" && value === null ? "null" : value;
  }

  /** JSON Schema lets unknown keywords pass. One that looks like a slip is a check that the author counts on. */
  private ignore({ key }: Pair): void {
    const meant = nearest(key.text, KEYWORDS);
    if (meant === undefined && key.text !== "unevaluatedItems") return;
    this.diagnostics.add("format-advice", key.span, {
      message: `The keyword \`${key.text}\` is ignored.`,
      help: suggestion(meant ?? "items"),
    });
  }

  /** Rewrites a reference as a JSON pointer from the root. */
  private resolve(owner: JsonSchema, span: Span): void {
    const reference = owner.$ref;
    if (typeof reference !== "string") return;
    const [base = "", fragment = ""] = reference.split("#");
    const pointer = this.names.get(reference) ?? `${base ? this.names.get(base) : "#"}${fragment}`;
    if (this.parts.has(pointer)) owner.$ref = pointer;
    else
      this.invalid(
        span,
        `\`${reference}\` points at nothing in this schema.`,
        "Point it at a schema under `$defs`, as in `#/$defs/name`.",
      );
  }

  /** Whether validating against `goal` comes back to it without descending into the value, which would never end. */
  private leadsBack(goal: JsonSchema): boolean {
    const reached = new Set([this.parts.get(String(goal.$ref))]);
    for (const part of reached) {
      if (typeof part !== "object") continue;
      const { $ref, anyOf, oneOf, allOf, dependentSchemas = {} } = part;
      const inPlace = [
        anyOf,
        oneOf,
        allOf,
        part.not,
        part.if,
        part.then,
        part.else,
        Object.values(dependentSchemas as object),
      ];
      for (const next of [this.parts.get(String($ref)), ...inPlace.flat()]) reached.add(next as Part);
    }
    return reached.has(goal);
  }

  private reject(subject: string, node: Node, expected: string, help = `Write ${expected}.`): undefined {
    this.isSound = false;
    if (node.kind !== "invalid")
      this.invalid(node.span, `${subject} must be ${expected}, but is ${describeNode(node)}.`, help);
    return undefined;
  }

  private invalid(span: Span, message: string, help: string): void {
    this.isSound = false;
    this.diagnostics.add("invalid-schema", span, { message, help });
  }
}
