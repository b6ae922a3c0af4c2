// Lays values out as a step's body has them. Without expressions, that is also YAML.

/** An expression that stands without quotes. */
export class Bare {
  constructor(readonly source: string) {}
}

export type Value = string | number | boolean | null | Bare | readonly Value[] | Keys | ReadonlyMap<string, Value>;

/** Keys without a value are left out. The author's own keys come in a `Map`, which keeps their order. */
export type Keys = { readonly [key: string]: Value | undefined };

const WIDTH = 100;
const PLAIN = /^[\p{L}_./][\p{L}\p{N}_./ ()*+&|>;$%@!?~-]*(?<! )$/u;
/** Without quotes these are no texts, or look like a mistyped read. */
const AMBIGUOUS = /^(true|false|null|\.inf|\.nan|\.\d.*)$|^(item|inputs?|steps?|const|run|secrets)\.|^import /i;
/** Control characters, and blanks at the edges that would pass for layout. */
export const NEEDS_ESCAPES = /[^\P{Cc}\t\n]|[\p{Cs}\u2028\u2029\ufeff]|^\s*$|^\n*\t|^\n* +(\n|\t)|\n\s+$/u;

/** Each key with its value, as lines that begin at the left edge. */
export function layOutKeys(keys: Keys | ReadonlyMap<string, Value>): string[] {
  return entriesOf(keys).map(([key, value]) => layOut(`${spellKey(key)}:`, value));
}

export const indent = (text: string): string => text.replace(/(^|\n)(?=[^\n])/g, "$1  ");

function layOut(lead: string, value: Value): string {
  const line = onOneLine(value);
  const fits = line !== undefined && lead.length + line.length < WIDTH;
  if (typeof value === "string" && (line === undefined || !fits) && !NEEDS_ESCAPES.test(value))
    return `${lead} ${blockText(value)}`;
  if (fits || value === null || typeof value !== "object" || value instanceof Bare) return `${lead} ${line}`;
  const lines = isList(value) ? value.map((item) => layOut("-", item)) : layOutKeys(value);
  if (lines.length === 0) return `${lead} ${line}`;
  const block = indent(lines.join("\n"));
  return lead === "-" ? `-${block.slice(1)}` : `${lead}\n${block}`;
}

function onOneLine(value: Value): string | undefined {
  if (value instanceof Bare) return value.source;
  if (typeof value === "string") return quoted(value);
  if (value === null || typeof value !== "object") return String(value);
  const parts = isList(value)
    ? value.map(onOneLine)
    : entriesOf(value).map(([key, item]) => {
        const line = onOneLine(item);
        return line && `${spellKey(key)}: ${line}`;
      });
  if (parts.includes(undefined)) return undefined;
  if (isList(value)) return `[${parts.join(", ")}]`;
  return parts.length > 0 ? `{ ${parts.join(", ")} }` : "{}";
}

/** Nothing, if the text reads better as a block. */
function quoted(text: string): string | undefined {
  if (NEEDS_ESCAPES.test(text)) return JSON.stringify(text);
  if (PLAIN.test(text) && !AMBIGUOUS.test(text)) return text;
  if (text.includes("\n")) return undefined;
  if (!/["\\]/.test(text)) return `"${text}"`;
  return text.includes("'") ? undefined : `'${text}'`;
}

function blockText(text: string): string {
  const chomping = text.endsWith("\n") ? "" : "-";
  return `|${/^\n* /.test(text) ? "2" : ""}${chomping}\n${indent(text.replace(/\n$/, ""))}`;
}

function spellKey(key: string): string {
  if (/^[\p{L}_$][\p{L}\p{N}_$./-]*\??$/u.test(key) && !/^(true|false|null)$/i.test(key)) return key;
  return JSON.stringify(key);
}

const isList = (value: Value): value is readonly Value[] => Array.isArray(value);

function entriesOf(keys: Keys | ReadonlyMap<string, Value>): [string, Value][] {
  const entries: [string, Value | undefined][] = keys instanceof Map ? [...keys] : Object.entries(keys);
  return entries.filter((entry): entry is [string, Value] => entry[1] !== undefined);
}
