// The lists and mappings of a declaration's body. A YAML parser cannot find them, since `a ? "b" : c[0]` is no YAML.
import type { Name } from "../../../ir/source.js";
import { LIMITS } from "../../../support/limits.js";
import type { Node, Pair } from "../../shared/tree.js";
import type { Cursor } from "./cursor.js";
import { Problem } from "./problem.js";
import {
  BLOCK_HEADER,
  emptyScalar,
  KEY,
  parseBlockText,
  parseQuoted,
  parseScalar,
  type Setting,
  WORDY_KEY,
} from "./scalars.js";

export const DECLARATION =
  /(?:(?:step|branch|parallel|loop|block)[ \t]+(?:"[^"\n]*"|[^\s:]+)[ \t]*(?:\{|\w+=)|output[ \t]*\{|import[ \t]+blocks\b)/y;
const ANY_KEY = new RegExp(`${KEY.source}|${WORDY_KEY.source}`, "uy");
const DASH = /-(?=\s|$)/y;
const LINE_END = /[ \t]*(?:\n|$)|[ \t]+#/y;

export function unclosed(cursor: Cursor, open: number, what: string, closer: string): Problem {
  const span = cursor.region.span(open, open + 1);
  return new Problem((diagnostics) => diagnostics.add("unclosed-block", span, { what, closer }));
}

export class ValueParser {
  constructor(private readonly cursor: Cursor) {}

  /** Reads `key:`. A step's own keys are single words, so there a second word means a missing colon. */
  key({ isOwn = false } = {}): Name {
    const cursor: Cursor = this.cursor;
    const start = cursor.position;
    const text = /["']/.test(cursor.char)
      ? parseQuoted(cursor).text.value
      : ((isOwn ? undefined : cursor.take(WORDY_KEY)) ?? cursor.take(/[^\s:,[\]{}#=]+/y));
    if (text === undefined) cursor.fail(`A key should stand here, not \`${cursor.char}\`.`, "Write `key: value`.");
    const span = cursor.spanFrom(start);
    if (cursor.take(/[ \t]*:/y) === undefined) {
      const help = cursor.sees(/[ \t]*=/y)
        ? "`key=value` belongs in the header, before the `{`."
        : "If this belongs to the text above, put that in quotes or after `|`.";
      cursor.fail(`\`:\` should follow \`${text}\`.`, `Write \`${text}: value\`. ${help}`, span);
    }
    return { text, span };
  }

  /** The value after a key or a dash that stands at `owner`, on the same line or in deeper ones. */
  blockValue(owner: number, depth = 0): Node {
    const { cursor } = this;
    const indent = cursor.column(owner);
    const isItem = cursor.sees(DASH, owner);
    const isBelow = cursor.sees(LINE_END);
    if (isBelow) {
      const next = cursor.nextContent();
      const mayBeLevel = !isItem && (cursor.sees(DASH, next) || cursor.sees(/[[{]/y, next));
      if (cursor.column(next) < indent + Number(!mayBeLevel) || cursor.sees(/}|$/y, next)) return emptyScalar(cursor);
      cursor.position = next;
    }
    cursor.skipSpaces();
    if (isBelow || isItem) {
      if (cursor.sees(DASH)) return this.blockList(depth + 1);
      if (cursor.sees(ANY_KEY)) return this.blockMapping(depth + 1);
    }
    return cursor.sees(BLOCK_HEADER)
      ? parseBlockText(cursor, cursor.linePrefix(owner).replace(/-/g, " "))
      : this.value({ kind: "block", indent }, depth);
  }

  value(setting: Setting, depth = 0): Node {
    const { cursor } = this;
    cursor.skipSpaces();
    if (cursor.sees(/\{(?!\{)/y)) return this.flowMapping(depth + 1);
    return cursor.char === "[" ? this.flowList(depth + 1) : parseScalar(cursor, setting);
  }

  private blockList(depth: number): Node {
    const { cursor } = this;
    const start = cursor.position;
    const items = this.lines(depth, DASH, () => this.blockValue(cursor.position++, depth));
    return { kind: "list", items, span: cursor.spanFrom(start) };
  }

  private blockMapping(depth: number): Node {
    const { cursor } = this;
    const start = cursor.position;
    const pairs = this.lines(depth, ANY_KEY, (): Pair => {
      const owner = cursor.position;
      return { key: this.key(), value: this.blockValue(owner, depth) };
    });
    return { kind: "mapping", pairs, span: cursor.spanFrom(start) };
  }

  /** Parses entries for as long as lines begin with `opener`, no further left than the first. */
  private lines<T>(depth: number, opener: RegExp, parseEntry: () => T): T[] {
    const { cursor } = this;
    this.limitDepth(depth);
    const indent = cursor.column();
    const entries = [parseEntry()];
    for (;;) {
      cursor.take(/[ \t]*,/y);
      const next = cursor.nextContent();
      if (!cursor.sees(LINE_END) || cursor.column(next) < indent || !cursor.sees(opener, next)) return entries;
      cursor.position = next;
      entries.push(parseEntry());
    }
  }

  private flowList(depth: number): Node {
    const { cursor } = this;
    const start = cursor.position;
    const items = this.bracketed(depth, "]", (): Node => {
      const at = cursor.position;
      if (!cursor.sees(KEY)) return this.value({ kind: "flow" }, depth);
      return { kind: "mapping", pairs: [this.flowPair(depth + 1)], span: cursor.spanFrom(at) };
    });
    return { kind: "list", items, span: cursor.spanFrom(start) };
  }

  private flowMapping(depth: number): Node {
    const start = this.cursor.position;
    const pairs = this.bracketed(depth, "}", () => this.flowPair(depth));
    return { kind: "mapping", pairs, span: this.cursor.spanFrom(start) };
  }

  private flowPair(depth: number): Pair {
    const { cursor } = this;
    const owner = cursor.position;
    const key = this.key();
    if (cursor.sees(LINE_END) && !cursor.sees(KEY, cursor.nextContent())) cursor.skipTrivia();
    cursor.skipSpaces();
    if (cursor.sees(BLOCK_HEADER))
      return { key, value: parseBlockText(cursor, cursor.linePrefix(owner).replace(/\S/g, " ")) };
    return { key, value: this.value({ kind: "flow" }, depth) };
  }

  /** Entries are parted by commas or line breaks. */
  private bracketed<T>(depth: number, closer: string, parseEntry: () => T): T[] {
    const { cursor } = this;
    this.limitDepth(depth);
    const open = cursor.position++;
    const entries: T[] = [];
    for (;;) {
      cursor.skipTrivia();
      // A brace at the left edge closes the declaration, unless this mapping's own line begins there.
      const closesBody =
        cursor.char === "}" && cursor.text[cursor.position - 1] === "\n" && /^\s/.test(cursor.linePrefix(open));
      const isOwnCloser =
        cursor.char === closer && !(closesBody && !cursor.sees(/}/y, cursor.nextContent(cursor.position + 1)));
      if (isOwnCloser) break;
      if (cursor.sees(/[\]}]|$/y) || cursor.sees(DECLARATION))
        throw unclosed(cursor, open, `This \`${cursor.text[open]}\``, closer);
      if (cursor.char === ",") cursor.fail("A value should stand before this comma.", "Remove the comma.");
      entries.push(parseEntry());
      const next = cursor.nextContent();
      if (cursor.text[next] === ",") cursor.position = next + 1;
      else if (!cursor.sees(LINE_END) && !cursor.sees(/[\]}]/y, next)) {
        cursor.position = next;
        cursor.fail(`\`,\` or \`${closer}\` should stand here.`, "Part the entries with commas.");
      }
    }
    cursor.position++;
    return entries;
  }

  private limitDepth(depth: number): void {
    if (depth <= LIMITS.nesting) return;
    const [span, what] = [this.cursor.spanOfWord(), `more than ${LIMITS.nesting} levels of nesting`];
    throw new Problem((diagnostics) => diagnostics.add("limit-exceeded", span, { what }));
  }
}
