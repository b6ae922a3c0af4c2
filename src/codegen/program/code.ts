// Spells pieces of TypeScript, with no regard for layout, which is the formatter's job.
// Text from a workflow file enters the program only through `literal`, `key` and `templateText`.
import { isRecord } from "../../../runtime-lib/values.js";

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
/** A text that is longer than this is written line by line. */
const LONGEST_TEXT = 60;
/** A longer chain of `+` would be too deep for the parsers that read the program. */
const MOST_LINES = 200;

const escapeSeparators = (json: string) =>
  json.replace(/[\u2028\u2029]/g, (char) => `\\u${char.charCodeAt(0).toString(16)}`);

export function literal(value: unknown): string {
  if (Array.isArray(value)) return array(value.map(literal));
  if (isRecord(value)) return object(Object.entries(value).map(([name, item]) => [name, optionalLiteral(item)]));
  return escapeSeparators(JSON.stringify(value) ?? "undefined");
}

/** Absent stays absent, so that `object` leaves the field out. */
export const optionalLiteral = (value: unknown): string | undefined =>
  value === undefined ? undefined : literal(value);

/** Each line keeps its line break, and the blank lines after it. */
export const linesOf = (text: string): string[] => text.split(/(?<=\n)(?!\n)/);

/** Joins the code for the lines of a text with `+`, where that reads better than `whole`. */
export function lineByLine(lines: string[], whole: string): string {
  return whole.length > LONGEST_TEXT && lines.length <= MOST_LINES ? lines.join(" + ") : whole;
}

/** For a prompt, a script or the like, as an argument or a field. */
export const longText = (text: string): string => lineByLine(linesOf(text).map(literal), literal(text));

/** The text as it must stand between backticks. A last `$` could meet the `{` of a text that follows. */
export function templateText(text: string): string {
  return literal(text)
    .slice(1, -1)
    .replace(/\\.|`|\$(?=\{|$)/g, (piece) => (piece === '\\"' ? '"' : piece.length > 1 ? piece : `\\${piece}`));
}

/** Written plainly, `__proto__` would set the prototype. */
function key(name: string): string {
  if (name === "__proto__") return `[${literal(name)}]`;
  return IDENTIFIER.test(name) ? name : literal(name);
}

export function memberOf(code: string, name: string, { optional = false } = {}): string {
  return IDENTIFIER.test(name)
    ? `${code}${optional ? "?." : "."}${name}`
    : `${code}${optional ? "?." : ""}[${literal(name)}]`;
}

export const array = (items: string[]): string => `[${items.join(", ")}]`;

type Entries = Record<string, string | undefined> | (readonly [string, string | undefined])[];

export function object(entries: Entries): string {
  const fields = (Array.isArray(entries) ? entries : Object.entries(entries)).flatMap(([name, code]) => {
    if (code === undefined) return [];
    const isShorthand = code === name && IDENTIFIER.test(name) && !["true", "false", "null"].includes(name);
    return isShorthand ? name : `${key(name)}: ${code}`;
  });
  return fields.length > 0 ? `{ ${fields.join(", ")} }` : "{}";
}

/** For a last argument that can be left off. */
export function objectUnlessEmpty(entries: Entries): string | undefined {
  const code = object(entries);
  return code === "{}" ? undefined : code;
}

export function call(callee: string, ...args: (string | undefined)[]): string {
  const given = args.slice(0, args.findLastIndex((arg) => arg !== undefined) + 1);
  return `${callee}(${given.map((arg) => arg ?? "undefined").join(", ")})`;
}

export const block = (statements: string[]): string => `{\n${statements.join("\n")}\n}`;

export const arrow = (parameters: string, result: string): string =>
  `(${parameters}) => ${result.startsWith("{") ? `(${result})` : result}`;
