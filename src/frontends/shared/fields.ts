import { nearest } from "../../../runtime-lib/nearest.js";
import { listOf, suggestion } from "../../diagnostics/define.js";
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import { words } from "../../diagnostics/mentions.js";
import type { Name, Span } from "../../ir/source.js";
import { millisecondsOf } from "../../support/duration.js";
import { definitionOf, type Keys, type KnownKeys, keyMeanings, namesOf } from "./keys.js";
import { describeNode, isEmpty, type Node, type Pair, type Scalar } from "./tree.js";

/** Node's timers hold no more. */
const LONGEST_DURATION_MS = 24 * 86_400_000;

/** What people write for a key or a choice when they know it from elsewhere. */
const SYNONYMS: Record<string, string[]> = {
  retry: ["retries", "max_retries", "attempts"],
  command: ["run", "cmd", "script"],
  with: ["args", "arguments", "params", "inputs", "input"],
  out: ["output", "outputs", "returns"],
  schema: ["output", "outputs", "out"],
  expr: ["expression", "code"],
  each: ["for_each", "foreach", "for", "over"],
  needs: ["depends_on"],
  choices: ["options"],
  max: ["max_iterations"],
  timeout: ["timeout_ms"],
  allow_failure: ["continue_on_error", "continue-on-error"],
  prompt: ["question"],
  if: ["condition", "when"],
  else: ["otherwise"],
  workflow: ["file", "path"],
  tool: ["name", "uses"],
  max_usd: ["usd", "max_dollars", "max_cost"],
  const: ["constants"],
  cli: ["shell", "bash", "sh", "command", "exec"],
  llm: ["model", "ai"],
  human_input: ["gate", "approval", "human", "input"],
};

export interface Shape {
  /** For messages: "a `cli` step". */
  owner: string;
  keys: KnownKeys;
  /** Where a missing key is reported. */
  span: Span;
  /** Reports a key that is neither known nor a slip. Gives false to leave that to the default message. */
  reportOther?(key: Name): boolean;
  /** Some of the text could not be parsed, so a key that seems to be missing may be there. */
  hasGaps?: boolean;
}

export function withoutRepeats(pairs: readonly Pair[], diagnostics: Diagnostics): Pair[] {
  const seen = new Map<string, Pair>();
  for (const pair of pairs) {
    const first = seen.get(pair.key.text);
    if (first)
      diagnostics.add(
        "duplicate-key",
        pair.key.span,
        { key: pair.key.text },
        { span: first.key.span, label: "first given here" },
      );
    else seen.set(pair.key.text, pair);
  }
  return [...seen.values()];
}

export function mentionKeys(pairs: readonly Pair[], keys: KnownKeys, { mentions }: Diagnostics): void {
  if (!mentions) return;
  const given = pairs.map(({ key }) => key.text);
  for (const { key } of pairs) mentions.add(key, () => keyMeanings(keys, given));
}

/** Reads a mapping with known keys. Each getter reports a value of the wrong kind, and then gives nothing. */
export class Fields {
  private readonly pairs = new Map<string, Pair>();

  constructor(
    pairs: readonly Pair[],
    private readonly shape: Shape,
    readonly diagnostics: Diagnostics,
  ) {
    const { owner, reportOther } = shape;
    const keys = namesOf(shape.keys);
    mentionKeys(pairs, shape.keys, diagnostics);
    const strays: Pair[] = [];
    for (const pair of withoutRepeats(pairs, diagnostics)) {
      if (keys.includes(pair.key.text)) this.pairs.set(pair.key.text, pair);
      else strays.push(pair);
    }
    for (const pair of strays) {
      const { text: key, span } = pair.key;
      const unused = keys.filter((known) => !this.pairs.has(known));
      const meant = unused.find((known) => SYNONYMS[known]?.includes(key)) ?? nearest(key, unused);
      if (meant === undefined && reportOther?.(pair.key)) continue;
      diagnostics.add("unknown-key", span, { key, owner, known: keys, meant });
      // Going on as if it were spelt right saves the author a second error about the same slip.
      if (meant !== undefined)
        this.pairs.set(meant, nearest(key, [meant]) ? pair : { ...pair, value: { kind: "invalid", span } });
    }
  }

  has(key: string): boolean {
    return this.pairs.has(key);
  }

  keySpan(key: string): Span {
    return this.pairs.get(key)?.key.span ?? this.shape.span;
  }

  node(key: string): Node | undefined {
    return this.pairs.get(key)?.value;
  }

  /** `sample` is a value to show if the key is missing. */
  required(key: string, sample: string): Node {
    const { owner, span, hasGaps } = this.shape;
    const node = this.node(key);
    if (node && !isEmpty(node)) return node;
    if (!hasGaps) this.diagnostics.add("missing-key", node ? this.keySpan(key) : span, { key, owner, sample });
    return { kind: "invalid", span };
  }

  /** Reports `key` if it is given where it means nothing. */
  forbid(key: string, owner: string, help: string): void {
    if (this.has(key)) this.diagnostics.add("misplaced-key", this.keySpan(key), { key, owner, help });
    this.pairs.delete(key);
  }

  exclusive(first: string, second: string): void {
    if (this.has(first) && this.has(second))
      this.diagnostics.add("conflicting-keys", this.keySpan(second), { keys: [first, second] });
  }

  reject(key: string, node: Node, expected: string, help?: string): undefined {
    const span = node.span.end > node.span.start ? node.span : this.keySpan(key);
    if (node.kind !== "invalid")
      this.diagnostics.add("invalid-value", span, { key, expected, found: describeNode(node), help });
    return undefined;
  }

  /** A text, or a number or boolean as it was written. */
  scalar(key: string, expected = "a text", node = this.node(key)): Scalar | undefined {
    if (!node || (node.kind === "scalar" && node.value !== null)) return node;
    const help = node.kind === "scalar" ? undefined : "If this is meant as text, put it in quotes.";
    return this.reject(key, node, expected, help);
  }

  string(key: string): string | undefined {
    return this.scalar(key)?.text.value;
  }

  name(key: string, node = this.node(key)): Name | undefined {
    const scalar = this.scalar(key, "a name", node);
    return scalar && { text: scalar.text.value, span: scalar.span };
  }

  /** A list, or one item by itself. */
  list(key: string): Node[] | undefined {
    const node = this.node(key);
    if (!node || isEmpty(node)) return undefined;
    return node.kind === "list" ? node.items : [node];
  }

  names(key: string): Name[] | undefined {
    return this.list(key)?.flatMap((item) => this.name(key, item) ?? []);
  }

  strings(key: string): string[] {
    return this.names(key)?.map((name) => name.text) ?? [];
  }

  boolean(key: string): boolean | undefined {
    const choice = this.choice(key, ["true", "false", "True", "False", "TRUE", "FALSE"], () => "`true` or `false`");
    this.mentionOptions(key, ["true", "false"]);
    return choice === undefined ? undefined : /^t/i.test(choice);
  }

  choice<const Option extends string>(
    key: string,
    options: readonly Option[] = (this.definition(key)?.enum ?? []).map(String) as Option[],
    expected = () => listOf(options, "or"),
  ): Option | undefined {
    const scalar = this.node(key);
    if (scalar?.kind !== "scalar") return scalar && this.reject(key, scalar, expected());
    this.mentionOptions(key, options);
    const { value } = scalar.text;
    const chosen = options.find((option) => option === value);
    if (chosen !== undefined) return chosen;
    const meant = options.find((option) => SYNONYMS[option]?.includes(value)) ?? nearest(value, options);
    return this.reject(key, scalar, expected(), meant && suggestion(meant));
  }

  /** Within the range that the key's definition has, unless `limits` say otherwise. */
  number(key: string, limits: { min?: number; max?: number; whole?: boolean } = {}): number | undefined {
    if (!this.has(key)) return undefined;
    const { minimum = 0, maximum = Number.MAX_SAFE_INTEGER, type } = this.definition(key) ?? {};
    const { min = Number(minimum), max = Number(maximum), whole = type !== "number" } = limits;
    const range = max === Number.MAX_SAFE_INTEGER ? `from ${min} up` : `from ${min} to ${max}`;
    const expected = `a ${whole ? "whole " : ""}number ${range}`;
    const scalar = this.scalar(key, expected);
    if (!scalar) return undefined;
    // A header's `retry="2"` is a number too.
    const value =
      typeof scalar.value === "number" || /^\d+(\.\d+)?$/.test(scalar.text.value) ? Number(scalar.value) : Number.NaN;
    return value >= min && value <= max && (!whole || Number.isInteger(value))
      ? value
      : this.reject(key, scalar, expected);
  }

  /** In milliseconds. */
  duration(key: string, { min = 1 } = {}): number | undefined {
    const scalar = this.scalar(key, "a duration");
    if (!scalar) return undefined;
    const ms = millisecondsOf(scalar.text.value) ?? Number.NaN;
    if (ms >= min && ms <= LONGEST_DURATION_MS) return ms;
    const expected = Number.isNaN(ms) ? "a duration" : `a duration from ${min}ms to 24d`;
    return this.reject(key, scalar, expected, "Write a number and a unit, as in `500ms`, `30s`, `5m` or `2h`.");
  }

  /** The pairs of a mapping whose keys are the author's own. */
  entries(key: string, node = this.node(key)): Pair[] | undefined {
    if (!node || isEmpty(node)) return undefined;
    return node.kind === "mapping"
      ? withoutRepeats(node.pairs, this.diagnostics)
      : this.reject(key, node, "a mapping", "Write `{ name: value }`.");
  }

  nested(key: string, keys: KnownKeys = this.keysUnder(key), more: Partial<Shape> = {}): Fields | undefined {
    const pairs = this.entries(key);
    return (
      pairs && new Fields(pairs, { owner: `\`${key}\``, keys, span: this.keySpan(key), ...more }, this.diagnostics)
    );
  }

  /** The keys of the mapping that `key` takes, or of each in its list. */
  protected keysUnder(key: string): Keys {
    const definition = this.definition(key);
    return (definition?.items ?? definition)?.properties ?? {};
  }

  protected mentionOptions(key: string, options: readonly string[]): void {
    const node = this.node(key);
    if (node?.kind === "scalar")
      this.diagnostics.mentions?.add({ text: node.text.value, span: node.span }, () => words(options));
  }

  private definition(key: string) {
    return definitionOf(this.shape.keys, key);
  }
}
