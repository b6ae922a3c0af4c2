import { nearest } from "../../../../runtime-lib/nearest.js";
import { suggest, suggestion } from "../../../diagnostics/define.js";
import { type Mentions, words } from "../../../diagnostics/mentions.js";
import {
  type Entry,
  type Expression,
  type ExpressionOf,
  type Operator,
  RUN_PROPERTIES,
} from "../../../ir/expressions.js";
import { type Name, type Span, spanning } from "../../../ir/source.js";
import { LIMITS } from "../../../support/limits.js";
import { Problem } from "./problem.js";

const WORD = /[\p{L}_$][\p{L}\p{N}\p{M}_$-]*/uy;
const MEMBER = /[\p{L}\p{N}_$][\p{L}\p{N}\p{M}_$-]*/uy;
const NUMBER = /-?\d+(\.\d+)?([eE][+-]?\d{1,2})?(?![\w.])/y;
const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/y;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\", '"': '"', "'": "'" };
const CLOSERS = { "]": /]/y, "}": /}/y, ")": /\)/y };
const CONSTANTS = new Map([
  ["true", true],
  ["false", false],
  ["null", null],
]);
const ROOTS = ["inputs", "steps", "const", "item", "index", "result", "run", "secrets", "env"];

/** How an expression that is no list begins. */
export const EXPRESSION_START =
  /(?:inputs|steps|const|item|index|result|run|secrets|env|file|not|true|false|null)\b|[("'\d-]/y;

/**
 * From loosest to tightest.
 * `??` binds tighter than comparisons, so `steps.a.count ?? 0 > 3` means what it seems to.
 */
const OR = /or\b/y;
const AND = /and\b/y;
const COMPARISON = /(==|!=)(?!=)|<=|>=|<|>|matches\b/y;
const COALESCE = /\?\?/y;

const FOREIGN_BRACES = 'If these braces are meant for another program, write `{{ "{{" }}` for them.';
const ADVICE: [RegExp, string][] = [
  [/\?\./y, "Write `.`: a read through an absent value gives none, for `??` to replace."],
  [/(contains|includes|in|startsWith|endsWith)\b/y, 'Write `matches "regex"`, or compute it in a `transform` step.'],
  [/&&/y, "Write `and`."],
  [/\|\|/y, "Write `or`."],
  [/!==/y, "Write `!=`."],
  [/===?|=/y, "Write `==`."],
  [/!/y, "Write `not`."],
  [
    /[-+*/%]/y,
    "Expressions have no arithmetic. Compute the value in a `transform` step, or join texts with placeholders.",
  ],
  [/[|(]/y, "Expressions have no functions or filters. Compute the value in a `transform` step."],
  [/\./y, FOREIGN_BRACES],
];

/** Without it, as when only the expression's end is wanted, any step may be named. */
type FolderOf = (id: string | undefined, span: Span) => string;

export interface ParserOptions {
  oneLine?: boolean;
  folderOf?: FolderOf;
  mentions?: Mentions;
}

/** Parses the expression that starts at `start`. Throws a `Problem`. */
export class ExpressionParser {
  position: number;
  private terms = 0;
  private depth = 0;
  private readonly space: RegExp;

  constructor(
    private readonly text: string,
    start: number,
    private readonly spanOf: (start: number, end: number) => Span,
    private readonly options: ParserOptions = {},
  ) {
    this.position = start;
    this.space = options.oneLine ? /[ \t]*/y : /\s*/y;
  }

  /** The expression must reach to `end`. */
  upTo(end: number): Expression {
    const expression = this.expression();
    if (this.next() < end) this.fail("The expression should end here");
    return expression;
  }

  expression(): Expression {
    if (++this.depth > LIMITS.nesting) this.pastLimit(`more than ${LIMITS.nesting} levels of nesting`);
    let expression = this.chain(OR, () => this.chain(AND, () => this.negation()));
    if (this.take(/\?(?!\.)/y)) {
      const whenTrue = this.expression();
      this.expect(/:/y, "`:`");
      const whenFalse = this.expression();
      expression = {
        kind: "conditional",
        condition: expression,
        whenTrue,
        whenFalse,
        span: spanning(expression.span, whenFalse.span),
      };
    }
    this.depth--;
    return expression;
  }

  private chain(pattern: RegExp, operand: () => Expression): Expression {
    const first = operand();
    let left = first;
    for (let token = this.take(pattern); token; token = this.take(pattern)) {
      const operator = token.text as Operator;
      if (pattern === COMPARISON && left !== first)
        throw problem(token.span, "Comparisons cannot be chained.", () => "Join them with `and`: `1 < x and x < 3`.");
      const right = (operator === "matches" && this.string({ raw: true })) || operand();
      left = { kind: "binary", operator, left, right, span: spanning(left.span, right.span) };
    }
    return left;
  }

  private negation(): Expression {
    const not = this.take(/not\b/y);
    if (!not) return this.chain(COMPARISON, () => this.chain(COALESCE, () => this.access()));
    const operand = this.negation();
    return { kind: "not", operand, span: spanning(not.span, operand.span) };
  }

  private access(): Expression {
    let object = this.primary();
    // `index.html` is a file name.
    if (object.kind === "variable" && object.name === "index") return object;
    for (;;) {
      if (this.text[this.position] === ".") {
        const name = this.member();
        object = { kind: "member", object, name, span: spanning(object.span, name.span) };
      } else if (this.text[this.position] === "[") {
        this.position++;
        const index = this.expression();
        const span = spanning(object.span, this.expect(/]/y, "`]`").span);
        const isName = index.kind === "literal" && typeof index.value === "string";
        object = isName
          ? { kind: "member", object, name: { text: String(index.value), span: index.span }, span }
          : { kind: "index", object, index, span };
      } else return object;
    }
  }

  private primary(): Expression {
    const word = this.take(WORD);
    if (word) return this.named(word);
    const number = this.take(NUMBER);
    if (number) return { kind: "literal", value: Number(number.text), span: number.span };
    const open = this.take(/[([]|\{(?!\{)/y);
    if (open?.text === "[") return { kind: "array", ...this.listed(open, "]", () => this.expression()) };
    if (open?.text === "{") {
      const { items, span } = this.listed(open, "}", () => this.entry());
      return { kind: "object", entries: items, span };
    }
    if (!open) return this.string({ raw: false }) ?? this.fail("A value should stand here");
    const inner = this.expression();
    this.expect(/\)/y, "`)`");
    return inner;
  }

  private listed<Item>(open: Name, closer: keyof typeof CLOSERS, item: () => Item): { items: Item[]; span: Span } {
    const items: Item[] = [];
    while (this.text[this.next()] !== closer) {
      items.push(item());
      if (!this.take(/,/y)) break;
    }
    return { items, span: spanning(open.span, this.expect(CLOSERS[closer], `\`${closer}\``).span) };
  }

  private entry(): Entry {
    const key = this.take(MEMBER) ?? this.quotedName();
    this.expect(/:/y, "`:`");
    return { key, value: this.expression() };
  }

  private quotedName(): Name {
    const name = this.string({ raw: false }) ?? this.fail("A name should stand here");
    return { text: String(name.value), span: name.span };
  }

  private named(word: Name): Expression {
    const { text, span } = word;
    this.options.mentions?.add(word, () => words(ROOTS));
    const constant = CONSTANTS.get(text);
    if (constant !== undefined) return { kind: "literal", value: constant, span };
    if (text === "inputs" || text === "const" || text === "item" || text === "index" || text === "result")
      return { kind: "variable", name: text, span };
    if (text === "file" && this.take(/\(/y)) {
      const path = this.expression();
      return { kind: "file", path, span: spanning(span, this.expect(/\)/y, "`)`").span) };
    }
    if (text === "folder" && this.take(/\(/y)) return this.folder(span);
    if (text === "text" && this.take(/\(/y)) {
      const { items, span: whole } = this.listed(word, ")", () => this.expression());
      const parts = items.map((item) =>
        item.kind === "literal" && typeof item.value === "string" ? item.value : item,
      );
      return { kind: "template", parts, span: whole };
    }
    if (!ROOTS.includes(text))
      throw problem(span, `\`${text}\` means nothing in an expression.`, () => adviceOnWord(text));
    const name = this.member();
    const whole = spanning(span, name.span);
    if (text === "steps") return { kind: "step", id: name, span: whole };
    if (text === "env") return { kind: "env", name, span: whole };
    if (text === "secrets") return { kind: "secret", name, span: whole };
    this.options.mentions?.add(name, () => words(RUN_PROPERTIES));
    const property = RUN_PROPERTIES.find((known) => known === name.text);
    if (!property)
      throw problem(name.span, `\`run\` has no \`${name.text}\`.`, () => suggest(name.text, RUN_PROPERTIES));
    // A step's error is read as `.error.message`, so the run's may be too.
    if (property === "error") this.take(/\.message\b/y);
    return { kind: "run", property, span: whole };
  }

  private folder(start: Span): Expression {
    const id = this.text[this.next()] === ")" ? undefined : this.quotedName().text;
    const span = spanning(start, this.expect(CLOSERS[")"], "`)`").span);
    const artifacts: Expression = { kind: "run", property: "artifacts", span };
    return { kind: "template", parts: [artifacts, `/${this.options.folderOf?.(id, span)}`], span };
  }

  private member(): Name {
    if (this.take(/\[(?=["'])/y)) {
      const name = this.quotedName();
      this.expect(/]/y, "`]`");
      return name;
    }
    this.expect(/\./y, "`.` and a name");
    const isSpaced = this.next() > this.position;
    return (
      (!isSpaced && this.take(MEMBER)) || this.fail("A name should follow the dot", "Write the name right after it.")
    );
  }

  /** In a regex, backslashes stay, except those that only protect the quote. */
  private string({ raw }: { raw: boolean }): ExpressionOf<"literal"> | undefined {
    const token = this.take(STRING);
    if (!token) return undefined;
    const unescaped = (sequence: string, char: string) =>
      raw ? (char === token.text[0] ? char : sequence) : (ESCAPES[char] ?? sequence);
    return { kind: "literal", value: token.text.slice(1, -1).replace(/\\(.)/g, unescaped), span: token.span };
  }

  private next(): number {
    if (this.text.charAt(this.position) > " ") return this.position;
    this.space.lastIndex = this.position;
    this.space.test(this.text);
    return this.space.lastIndex;
  }

  private take(pattern: RegExp): Name | undefined {
    const start = this.next();
    pattern.lastIndex = start;
    if (!pattern.test(this.text)) return undefined;
    this.position = pattern.lastIndex;
    if (++this.terms > LIMITS.expressionTerms)
      this.pastLimit(`an expression of more than ${LIMITS.expressionTerms} terms`);
    return { text: this.text.slice(start, this.position), span: this.spanOf(start, this.position) };
  }

  private expect(pattern: RegExp, what: string): Name {
    return this.take(pattern) ?? this.fail(`${what} should stand here`, `Add ${what}.`);
  }

  private fail(expectation: string, help?: string): never {
    const start = this.next();
    const at = (pattern: RegExp) => Object.assign(pattern, { lastIndex: start }).exec(this.text)?.[0];
    const known = ADVICE.find(([pattern]) => at(pattern));
    const found = (known && at(known[0])) ?? at(/\}\}|[\p{L}\p{N}_]+|\S/uy);
    const general =
      found === '"' || found === "'"
        ? "Close the quote on the same line."
        : "`wfc explain invalid-expression` lists what an expression can hold.";
    const message =
      found === undefined || found === "}}"
        ? `${expectation}, but the expression ends.`
        : `${expectation}, not \`${found}\`.`;
    throw problem(this.spanOf(start, start + (found?.length ?? 0)), message, () => known?.[1] ?? help ?? general);
  }

  private pastLimit(what: string): never {
    const span = this.spanOf(this.position, this.position);
    throw new Problem((diagnostics) => diagnostics.add("limit-exceeded", span, { what }));
  }
}

function problem(span: Span, message: string, help: () => string): Problem {
  return new Problem((diagnostics) => diagnostics.add("invalid-expression", span, { message, help: help() }));
}

function adviceOnWord(word: string): string {
  if (/^(json|range|if|else|end|github|env|matrix)$/.test(word)) return FOREIGN_BRACES;
  const meant = nearest(word, ROOTS);
  if (meant) return suggestion(meant);
  return `Write \`inputs.${word}\` or \`steps.${word}\` to read a value, or "${word}" for a text.`;
}

const PLACEHOLDER_TOKEN = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\{\{|\}\}|\n/g;

/** Where the placeholder that opens at `start` ends. Braces in its string literals do not count. */
export function placeholderEnd(text: string, start: number, { oneLine = false } = {}): number | undefined {
  PLACEHOLDER_TOKEN.lastIndex = start + 2;
  for (let token = PLACEHOLDER_TOKEN.exec(text); token; token = PLACEHOLDER_TOKEN.exec(text)) {
    if (token[0] === "}}") return PLACEHOLDER_TOKEN.lastIndex;
    if (token[0] === "{{" || (token[0] === "\n" && oneLine)) break;
  }
  return undefined;
}
