// Spells pieces of TypeScript. Text from a workflow file enters the program only through `literal`, `key` and `templateText`.
import { isRecord } from "../../../runtime-lib/values.js";

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
const LONGEST_LINE = 90;

const escapeSeparators = (json: string) =>
  json.replace(/[\u2028\u2029]/g, (char) => `\\u${char.charCodeAt(0).toString(16)}`);

export function literal(value: unknown): string {
  if (Array.isArray(value)) return array(value.map(literal));
  if (isRecord(value))
    return object(Object.entries(value).map(([name, item]) => [name, item === undefined ? undefined : literal(item)]));
  return escapeSeparators(JSON.stringify(value) ?? "undefined");
}

/** Absent stays absent, so that `object` leaves the field out. */
export const optionalLiteral = (value: unknown): string | undefined =>
  value === undefined ? undefined : literal(value);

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

/** Strings in the program never hold a raw line break, so any code can be indented. */
const indent = (code: string) => `  ${code.replaceAll("\n", "\n  ")}`;

function bracketed(open: string, items: string[], close: string, padding = ""): string {
  if (items.length === 0) return open + close;
  const line = items.join(", ");
  if (line.length <= LONGEST_LINE && !line.includes("\n")) return open + padding + line + padding + close;
  return `${open}\n${items.map((item) => `${indent(item)},\n`).join("")}${close}`;
}

export const array = (items: string[]): string => bracketed("[", items, "]");

type Entries = Record<string, string | undefined> | (readonly [string, string | undefined])[];

export function object(entries: Entries): string {
  const list = Array.isArray(entries) ? entries : Object.entries(entries);
  return bracketed(
    "{",
    list.flatMap(([name, code]) => (code === undefined ? [] : `${key(name)}: ${code}`)),
    "}",
    " ",
  );
}

/** For a last argument that can be left off. */
export function objectUnlessEmpty(entries: Entries): string | undefined {
  const code = object(entries);
  return code === "{}" ? undefined : code;
}

export function call(callee: string, ...args: (string | undefined)[]): string {
  const given = args.slice(0, args.findLastIndex((arg) => arg !== undefined) + 1).map((arg) => arg ?? "undefined");
  const line = given.join(", ");
  return line.length <= LONGEST_LINE || line.includes("\n") || given.length === 1
    ? `${callee}(${line})`
    : callee + bracketed("(", given, ")");
}

export const block = (statements: string[]): string =>
  statements.length > 0 ? `{\n${indent(statements.join("\n"))}\n}` : "{}";

export const arrow = (parameters: string, result: string): string =>
  `(${parameters}) => ${result.startsWith("{") ? `(${result})` : result}`;
