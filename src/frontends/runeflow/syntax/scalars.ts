// Finds where a scalar ends, which expressions and placeholders have a say in. What it means is left to `yaml`.
import { CST, isScalar, Schema } from "yaml";
import { type Scalar, scalar } from "../../shared/tree.js";
import { asJsonScalar } from "../../shared/yaml.js";
import { type Cursor, widthOf } from "./cursor.js";
import { EXPRESSION_START, ExpressionParser, placeholderEnd } from "./expressions.js";
import { attempt, Problem } from "./problem.js";

/** `block`: the value has its line to itself, and may go on in lines deeper than `indent`. `flow`: inside brackets. */
export type Setting = { kind: "block"; indent: number } | { kind: "flow" } | { kind: "header" };

export const KEY = /(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*'|[\p{L}\p{N}_$@./?<-]+)[ \t]*:(?=\s|$)/uy;
/** A key of several words, which only a mapping of the author's own has. */
export const WORDY_KEY = /[\p{L}_][\p{L}\p{N}_-]*(?: [\p{L}\p{N}_-]+)+(?=[ \t]*:(?:\s|$))/uy;
/** Ends at the same place whether it is an expression or a text. */
const ONE_WORD = /[\w.-]+\n/y;
const OPERATOR_BELOW = /\s*(?:\?\??|and|or) /y;
/** Text that is pasted from a web page has no-break spaces. */
const ENDS = {
  block: /[ \t\u00a0]*[,}]?[ \t\u00a0]*(?:\n|$)|[ \t\u00a0]*[,}]?[ \t\u00a0]+#/y,
  flow: /[ \t\u00a0]*(?:[\n,\]}]|$)|[ \t\u00a0]+#/y,
  header: /[\s{]|$/y,
};
const TYPED_TAGS = new Schema({ schema: "core" }).tags.flatMap((tag) => (!tag.collection && tag.test ? [tag] : []));

export function parseScalar(cursor: Cursor, setting: Setting): Scalar {
  const start = cursor.position;
  const quoted = quotedEnd(cursor);
  const isEnd = (end: number | undefined) => end !== undefined && cursor.sees(ENDS[setting.kind], end);
  if (isEnd(quoted)) return parseQuoted(cursor, quoted);
  // YAML would end `"{{ a ?? "none" }}"` at its second quote, which nobody means.
  const pastPlaceholders = quotedEnd(cursor, { skipPlaceholders: true });
  if (isEnd(pastPlaceholders)) return parseQuoted(cursor, pastPlaceholders);
  const expression = setting.kind === "header" ? undefined : expressionEnd(cursor, setting);
  if (expression !== undefined) cursor.position = expression;
  else if (/["']/.test(cursor.char)) return rejectQuoted(cursor, quoted);
  else if (cursor.sees(/[&*!][\w!]/y)) {
    cursor.fail(
      "A step's body has no YAML anchors, aliases or tags.",
      "Put a text in quotes, write `not` for `!`, or share settings through a `block`.",
    );
  } else cursor.position = plainEnd(cursor, start, setting);
  const firstLineEnd = cursor.position;
  if (setting.kind === "block") takeContinuation(cursor, setting);

  const source = cursor.text.slice(start, cursor.position);
  const text =
    cursor.position === firstLineEnd
      ? source
      : CST.resolveAsScalar({ type: "scalar", source, offset: 0, indent: 0 }, false, () => {}).value;
  const typed = TYPED_TAGS.find((tag) => tag.test?.test(text))?.resolve(text, () => {}, {});
  return scalarFrom(cursor, start, text, false, asJsonScalar(isScalar(typed) ? typed.value : typed, text));
}

function scalarFrom(
  cursor: Cursor,
  start: number,
  value: string,
  quoted: boolean,
  typed: Scalar["value"] = value,
): Scalar {
  return scalar(cursor.region.sourceText(value, start, cursor.position), typed, quoted);
}

export const emptyScalar = (cursor: Cursor): Scalar => scalarFrom(cursor, cursor.position, "", false, null);

function expressionEnd(cursor: Cursor, setting: Setting): number | undefined {
  if (!cursor.sees(EXPRESSION_START) || (setting.kind === "block" && cursor.sees(ONE_WORD))) return undefined;
  const endOf = (oneLine: boolean) => {
    const spanOf = (start: number, end: number) => cursor.region.span(start, end);
    const parser = new ExpressionParser(cursor.text, cursor.position, spanOf, { oneLine });
    const expression = attempt(() => parser.expression());
    if (expression instanceof Problem || expression.kind === "literal") return undefined;
    return cursor.sees(ENDS[setting.kind], parser.position) ? parser.position : undefined;
  };
  const end = endOf(true);
  // In brackets a line break parts entries, unless an operator begins the next line.
  return (end !== undefined && setting.kind === "flow" && cursor.sees(OPERATOR_BELOW, end) && endOf(false)) || end;
}

function plainEnd(cursor: Cursor, start: number, { kind }: Setting): number {
  const { text } = cursor;
  let [at, end, depth] = [start, start, 0];
  for (; at < text.length && text[at] !== "\n"; at++) {
    const char = text.charAt(at);
    const closed = text.startsWith("{{", at) ? placeholderEnd(text, at, { oneLine: true }) : undefined;
    if (closed !== undefined) at = closed - 1;
    else if (kind === "header" && /[\s{]/.test(char)) break;
    else if (char === "#" && /\s/.test(text.charAt(at - 1))) {
      if (cursor.sees(/#[^\n]*\{\{/y, at)) {
        const span = cursor.region.span(at, cursor.lineEnd(at));
        throw new Problem((diagnostics) => diagnostics.add("placeholder-in-comment", span, undefined));
      }
      break;
    } else if (kind === "flow") {
      if (depth === 0 && ",]}".includes(char)) break;
      depth += Number("[{".includes(char)) - Number("]}".includes(char));
    }
    if (char !== " " && char !== "\t" && char !== "\u00a0") end = at + 1;
  }
  return end;
}

/** A text without quotes goes on in deeper lines, unless these are keys that were indented unevenly. */
function takeContinuation(cursor: Cursor, setting: Setting & { kind: "block" }): void {
  for (;;) {
    const gap = cursor.peek(/[ \t]*\n\s*/y);
    const next = cursor.position + (gap?.length ?? 0);
    if (!gap || cursor.column(next) <= setting.indent || cursor.sees(KEY, next) || cursor.sees(/[#}]|$/y, next)) return;
    cursor.position = plainEnd(cursor, next, setting);
  }
}

function quotedEnd({ text, position, char: quote }: Cursor, { skipPlaceholders = false } = {}): number | undefined {
  if (quote !== '"' && quote !== "'") return undefined;
  for (let at = position + 1; at < text.length; at++) {
    if (skipPlaceholders && text.startsWith("{{", at)) at = (placeholderEnd(text, at, { oneLine: true }) ?? at + 1) - 1;
    else if (quote === '"' ? text[at] === "\\" : text.startsWith("''", at)) at++;
    else if (text[at] === quote) return at + 1;
    // YAML wants further lines indented, which keeps a missing quote from swallowing the steps below.
    else if (text[at] === "\n" && /\S/.test(text.charAt(at + 1))) break;
  }
  return undefined;
}

export function parseQuoted(cursor: Cursor, end = quotedEnd(cursor) ?? rejectQuoted(cursor, undefined)): Scalar {
  const start = cursor.position;
  const quote = cursor.char;
  const inner = cursor.text.slice(start + 1, end - 1);
  const escaped =
    quote === '"' ? inner.replace(/\\.|"/gs, (part) => (part === '"' ? '\\"' : part)) : inner.replace(/''?/g, "''");
  const source = quote + escaped + quote;
  const type = cursor.char === '"' ? "double-quoted-scalar" : "single-quoted-scalar";
  const { value } = CST.resolveAsScalar({ type, source, offset: start, indent: 0 }, true, (offset, _, message) => {
    const help = "In double quotes a backslash is written `\\\\`. In single quotes and `|` text it stands for itself.";
    cursor.fail(`${message.replace(/\\.+/, "`$&`")}.`, help, cursor.region.span(offset, offset + 2));
  });
  cursor.position = end;
  return scalarFrom(cursor, start, value, true);
}

function rejectQuoted(cursor: Cursor, end: number | undefined): never {
  const lineEnd = cursor.lineEnd();
  if (end === undefined || end > lineEnd) {
    cursor.fail(
      "This quote is never closed.",
      `End the text with \`${cursor.char}\`.`,
      cursor.region.span(cursor.position, lineEnd),
    );
  }
  const help = "Write a text that holds quotes after `|`, on lines of its own, where nothing needs escaping.";
  cursor.fail("The quoted text ends here, but the value goes on.", help, cursor.region.span(end - 1, end));
}

export const BLOCK_HEADER = /[|>][+\-1-9]{0,2}(?=[ \t]*(?:\n|$)|[ \t]+#)/y;

/** `|` and `>` text. Its lines are those deeper than its key, whose own indentation is `keyPrefix`. */
export function parseBlockText(cursor: Cursor, keyPrefix: string): Scalar {
  const start = cursor.position;
  const header = cursor.take(BLOCK_HEADER) ?? "|";
  const stated = /\d/.exec(header)?.[0];
  let indent = stated === undefined ? undefined : widthOf(keyPrefix) + Number(stated);
  let source = "";
  cursor.position = cursor.lineEnd();
  for (let at = cursor.position + 1; at < cursor.text.length; at = cursor.lineEnd(at) + 1) {
    const line = cursor.text.slice(at, cursor.lineEnd(at));
    const prefix = /^[ \t]*/.exec(line)?.[0] ?? "";
    if (prefix !== line) {
      // In a file that mixes tabs and spaces, a line that is indented in another way than the key is deeper.
      if (prefix === keyPrefix || widthOf(prefix) < (indent ?? Math.max(1, widthOf(keyPrefix)))) break;
      indent ??= widthOf(prefix);
      cursor.position = at + line.length;
    }
    source += ` ${dedent(line, indent)}\n`;
  }
  const props = [
    { type: "block-scalar-header" as const, source: `${header.replace(/\d/, "")}1`, offset: 0, indent: 0 },
  ];
  const { value } = CST.resolveAsScalar({ type: "block-scalar", props, source, offset: 0, indent: 0 }, false, () => {});
  return scalarFrom(cursor, start, value, true);
}

function dedent(line: string, indent = Number.POSITIVE_INFINITY): string {
  let [cut, width] = [0, 0];
  while (width < indent && (line[cut] === " " || line[cut] === "\t")) width += widthOf(line.charAt(cut++));
  return line.slice(cut);
}
