import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import type { Source } from "../../ir/source.js";
import { LIMITS, LimitExceeded } from "../../limits.js";
import { Region } from "./region.js";
import type { Node, Pair, Scalar } from "./tree.js";
import { asJsonScalar } from "./yaml.js";

const SPACE = /[ \t\n]*/y;
const BARE_VALUE = /true|false|null|-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?/y;
const QUOTE_OR_ESCAPE = /["\\\p{Cc}]/gu;
const ESCAPE = /\\(["\\/bfnrt]|u[\da-fA-F]{4})/y;

/** What to tell an author who wrote JavaScript or YAML, by the character found. */
const HABITS: Record<string, string> = {
  "/": "JSON has no comments.",
  "#": "JSON has no comments.",
  "'": "JSON takes only double quotes.",
};

class JsonError extends Error {
  constructor(
    problem: string,
    readonly at: number,
    readonly help: string,
  ) {
    super(problem);
  }
}

/** Parses strict JSON. `JSON.parse` keeps no positions, and a YAML parser takes what other JSON tools refuse. */
export function parseJsonTree(source: Source, diagnostics: Diagnostics): Node {
  const region = new Region(source, 0, source.text);
  try {
    return new Parser(region).document();
  } catch (error) {
    if (error instanceof LimitExceeded) diagnostics.add("limit-exceeded", region.span(0, 0), { what: error.message });
    else if (error instanceof JsonError) {
      const span = region.span(error.at, Math.min(error.at + 1, source.text.length));
      diagnostics.add("syntax-error", span, { message: `This is not valid JSON: ${error.message}.`, help: error.help });
    } else throw error;
    return { kind: "invalid", span: region.span(0, 0) };
  }
}

class Parser {
  private at = 0;
  private readonly text: string;

  constructor(private readonly region: Region) {
    this.text = region.text;
  }

  document(): Node {
    const root = this.value(0);
    if (this.peek() !== "") throw this.expected("the end of the file");
    return root;
  }

  private value(depth: number): Node {
    if (depth > LIMITS.nesting) throw new LimitExceeded(`more than ${LIMITS.nesting} levels of nesting`);
    const first = this.peek();
    const start = this.at;
    if (first === '"') return this.string();
    if (first === "[") {
      const items = this.members("]", () => this.value(depth + 1));
      return { kind: "list", items, span: this.region.span(start, this.at) };
    }
    if (first === "{") {
      const pairs = this.members("}", () => this.pair(depth + 1));
      return { kind: "mapping", pairs, span: this.region.span(start, this.at) };
    }
    const written = this.take(BARE_VALUE);
    if (written === undefined) throw this.expected("a value");
    const text = this.region.sourceText(written, start, this.at);
    return { kind: "scalar", value: asJsonScalar(JSON.parse(written), written), text, quoted: false, span: text.span };
  }

  private members<Member>(closer: string, read: () => Member): Member[] {
    const members: Member[] = [];
    this.at++;
    while (this.peek() !== closer) {
      if (members.length > 0) {
        const comma = this.at;
        this.expect(",", `\`,\` or \`${closer}\``);
        if (this.peek() === closer) throw new JsonError("nothing follows this comma", comma, "Remove it.");
      }
      members.push(read());
    }
    this.at++;
    return members;
  }

  private pair(depth: number): Pair {
    if (this.peek() !== '"') throw this.expected("a key in double quotes");
    const { text, span } = this.string();
    this.expect(":");
    return { key: { text: text.value, span }, value: this.value(depth) };
  }

  private string(): Scalar {
    const start = this.at++;
    for (;;) {
      QUOTE_OR_ESCAPE.lastIndex = this.at;
      this.at = QUOTE_OR_ESCAPE.exec(this.text)?.index ?? this.text.length;
      const found = this.text.charAt(this.at);
      if (found === '"') break;
      if (found === "" || found === "\n")
        throw new JsonError("this text is not closed on its line", start, 'End it with `"`. A line break is `\\n`.');
      if (found < " ") throw new JsonError("a text holds a control character", this.at, "Escape it. A tab is `\\t`.");
      if (found !== "\\") this.at++;
      else if (!this.take(ESCAPE)) throw new JsonError("there is no such escape", this.at, "A backslash is `\\\\`.");
    }
    const value: string = JSON.parse(this.text.slice(start, ++this.at));
    const text = this.region.sourceText(value, start, this.at);
    return { kind: "scalar", value, text, quoted: true, span: text.span };
  }

  /** Goes to the next character that is not white space, and gives it. */
  private peek(): string {
    this.take(SPACE);
    return this.text.charAt(this.at);
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const taken = pattern.exec(this.text)?.[0];
    this.at += taken?.length ?? 0;
    return taken;
  }

  private expect(character: string, what = `\`${character}\``): void {
    if (this.peek() !== character) throw this.expected(what);
    this.at++;
  }

  private expected(what: string): JsonError {
    const found = this.text.charAt(this.at);
    const problem = `expected ${what}, but ${found === "" ? "the file ends" : `found \`${found}\``}`;
    return new JsonError(problem, this.at, HABITS[found] ?? "Check the commas, quotes and brackets here.");
  }
}
