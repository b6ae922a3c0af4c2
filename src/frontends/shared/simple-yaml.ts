// The YAML that most workflows keep to, parsed in a fraction of the library's time. A test holds the two to the same tree.
import { spanning } from "../../ir/source.js";
import type { Primitive } from "../../ir/types.js";
import { LIMITS } from "../../limits.js";
import type { Region } from "./region.js";
import type { Node, Pair, Scalar } from "./tree.js";
import { asJsonScalar } from "./yaml.js";

/** Control characters, and all white space but the space and the line feed. */
const UNUSUAL_CHARACTER = /[^\S \n]|[^\P{Cc}\n]/u;
const BLANK_LINES = /(?: *(?:#.*)?(?:\n|$))*/y;
const LINE_END = /(?: +#.*| *)(?:\n|$)/y;
const SPACES = / */y;
const DASH = /- +/y;
const KEY = /\w[\w.-]{0,200}(?=:[ \n])/y;
const DOUBLE_QUOTED = /"[^"\\\n]*(?:\\["\\nt][^"\\\n]*)*"/y;
const SINGLE_QUOTED = /'[^'\n]*(?:''[^'\n]*)*'/y;
const PLAIN = /[\w./$](?: *(?:[^\s:#]|:(?=\S))|#)*/y;
const PLAIN_IN_FLOW = /[\w./$](?: *[^\s:#,[\]{}])*/y;
const LITERAL_HEADER = /\|-?\n(?= +\S)/y;
const LINE = /.*\n/y;

/** Thrown at anything else, mistakes included, which are the library's to word. */
class NotSimple extends Error {}

/** Gives nothing for a document with more than block collections, `|` texts, and values that fit on one line. */
export function parseSimpleYaml(region: Region): Node | undefined {
  try {
    return UNUSUAL_CHARACTER.test(region.text) ? undefined : new Parser(region).document();
  } catch (error) {
    // A line of megabytes is too much for a regular expression's stack.
    if (error instanceof NotSimple || error instanceof RangeError) return undefined;
    throw error;
  }
}

class Parser {
  private readonly text: string;
  private at = 0;
  /** The column at which the current entry begins; -1 at the end of the text. */
  private indent = 0;

  constructor(private readonly region: Region) {
    this.text = region.text;
  }

  document(): Node {
    this.toNextEntry();
    const root = this.mapping(0);
    if (this.indent !== -1) throw new NotSimple();
    return root;
  }

  private mapping(depth: number): Node {
    const { indent } = this;
    const pairs: Pair[] = [];
    const start = this.region.span(this.at, this.at);
    let value: Node;
    do {
      const key = this.key();
      value = this.take(LINE_END) === undefined ? this.onThisLine(depth + 1) : this.below(depth + 1);
      pairs.push({ key, value });
    } while (this.indent === indent);
    return { kind: "mapping", pairs, span: spanning(start, value.span) };
  }

  private list(depth: number): Node {
    const { indent } = this;
    const items: Node[] = [];
    const start = this.region.span(this.at, this.at);
    while (this.indent === indent && this.sees(DASH)) {
      const { length } = this.expect(DASH);
      const isMapping = this.sees(KEY);
      if (isMapping) this.indent += length;
      items.push(isMapping ? this.mapping(depth + 1) : this.onThisLine(depth + 1));
    }
    return { kind: "list", items, span: spanning(start, items.at(-1)?.span ?? start) };
  }

  /** The block under a key. A list may stand in the key's own column. */
  private below(depth: number): Node {
    const parent = this.indent;
    this.toNextEntry();
    const isList = this.sees(DASH);
    if (this.indent < parent + (isList ? 0 : 1) || depth >= LIMITS.nesting) throw new NotSimple();
    return isList ? this.list(depth) : this.mapping(depth);
  }

  private onThisLine(depth: number): Node {
    this.take(SPACES);
    const isLiteral = this.sees(LITERAL_HEADER);
    const value = isLiteral ? this.literal() : this.inline(depth, PLAIN);
    if (!isLiteral) this.expect(LINE_END);
    this.toNextEntry();
    return value;
  }

  private literal(): Scalar {
    const start = this.at;
    const isStripped = this.expect(LITERAL_HEADER).includes("-");
    const margin = this.expect(SPACES);
    if (margin.length <= this.indent) throw new NotSimple();
    this.at -= margin.length;
    let [value, blanks, end] = ["", "", this.at];
    while (this.text.startsWith(margin, this.at) || this.sees(/ *\n/y)) {
      const line = this.expect(LINE);
      if (line === "\n") blanks += line;
      else if (line.trim() === "") throw new NotSimple();
      else [value, blanks, end] = [value + blanks + line.slice(margin.length), "", this.at];
    }
    this.at = end;
    const text = isStripped ? value.slice(0, -1) : value;
    return this.scalar(text, text, start, true);
  }

  private inline(depth: number, plain: RegExp): Node {
    if (depth >= LIMITS.nesting) throw new NotSimple();
    const start = this.at;
    const member = () => this.inline(depth + 1, PLAIN_IN_FLOW);
    switch (this.text[start]) {
      case "[":
        return { kind: "list", items: this.members("]", member), span: this.region.span(start, this.at) };
      case "{": {
        const pairs = this.members("}", () => {
          const key = this.key();
          this.take(SPACES);
          return { key, value: member() };
        });
        return { kind: "mapping", pairs, span: this.region.span(start, this.at) };
      }
      case '"': {
        const text: string = JSON.parse(this.expect(DOUBLE_QUOTED));
        return this.scalar(text, text, start, true);
      }
      case "'": {
        const text = this.expect(SINGLE_QUOTED).slice(1, -1).replaceAll("''", "'");
        return this.scalar(text, text, start, true);
      }
      default: {
        const text = this.expect(plain);
        return this.scalar(plainValue(text), text, start, false);
      }
    }
  }

  private members<Member>(closer: string, read: () => Member): Member[] {
    const members: Member[] = [];
    this.at++;
    for (this.take(SPACES); this.text[this.at] !== closer; this.take(SPACES)) {
      if (members.length > 0) this.expect(/, */y);
      members.push(read());
    }
    this.at++;
    return members;
  }

  private key(): Pair["key"] {
    const start = this.at;
    const text = this.expect(KEY);
    return { text, span: this.region.span(start, this.at++) };
  }

  private scalar(value: Primitive | null, written: string, start: number, quoted: boolean): Scalar {
    const text = this.region.sourceText(written, start, this.at);
    return { kind: "scalar", value, text, quoted, span: text.span };
  }

  private toNextEntry(): void {
    this.take(BLANK_LINES);
    const { length } = this.expect(SPACES);
    this.indent = this.at === this.text.length ? -1 : length;
  }

  private sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  private take(pattern: RegExp): string | undefined {
    if (!this.sees(pattern)) return undefined;
    const taken = this.text.slice(this.at, pattern.lastIndex);
    this.at = pattern.lastIndex;
    return taken;
  }

  private expect(pattern: RegExp): string {
    const taken = this.take(pattern);
    if (taken === undefined) throw new NotSimple();
    return taken;
  }
}

function plainValue(text: string): Primitive | null {
  if (/^\d+(\.\d+)?$/.test(text)) return asJsonScalar(Number(text), text);
  if (text === "true" || text === "false") return text === "true";
  if (text === "null") return null;
  // The rarer ways to write these.
  if (/^(true|false|null|0[xo]\w+|\.inf|\.nan|\d*\.?\d*(e[-+]?\d+)?)$/i.test(text)) throw new NotSimple();
  return text;
}
