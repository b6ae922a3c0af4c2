// The operators of the expression language, where JavaScript's own would mean something else.
import { argumentError } from "./errors.js";

/** A value that the author typed as `any`. */
// biome-ignore lint/suspicious/noExplicitAny: emitted programs have to name the workflow language's `any`.
export type Untyped = any;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** How a value reads in a text: a string as it is, an absent value as nothing, anything else as JSON. */
export function text(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

/** Compares by content. An absent value equals `null`, and `isAlike` may let other parts pass that differ. */
export function equal(left: unknown, right: unknown, isAlike?: (left: unknown, right: unknown) => boolean): boolean {
  if (left === right || (left == null && right == null) || isAlike?.(left, right)) return true;
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, index) => equal(item, right[index], isAlike));
  }
  if (!isRecord(left) || !isRecord(right)) return false;
  return Object.keys({ ...left, ...right }).every((key) => equal(field(left, key), field(right, key), isAlike));
}

/** Reads from a value of unknown shape, without reaching into its prototype. */
export function field(value: unknown, key: string | number): Untyped {
  return value != null && Object.hasOwn(value, key) ? Reflect.get(Object(value), key) : undefined;
}

/** `left or right`, where `right` may be absent: an empty text or a zero is still better than no value. */
export function either<Left, Right>(left: Left, right: () => Right): Left | NonNullable<Right> {
  return left || (right() ?? left);
}

export function matches(value: unknown, pattern: string): boolean {
  return value != null && new RegExp(pattern).test(text(value));
}

/** A side of `<`, in a program whose host has to see what is looked into. */
export const ordered = <T>(value: T): T => value;

/** Stands where only a run can tell that a value is there, as for `files[3]`. */
export function present<T>(value: T | undefined, source: string): T {
  if (value === undefined) throw argumentError(`${source} has no value. Give it one with ??.`);
  return value;
}

/** Stands where a shell does arithmetic, which would run any text as code. */
export function wholeNumber(value: unknown, source: string): number {
  if (typeof value === "number" && Number.isSafeInteger(value)) return value;
  throw argumentError(`${source} must be a whole number for shell arithmetic, but is ${JSON.stringify(value)}.`);
}

/**
 * Passes on a value whose type the receiver's validator settles. The rest parameter keeps esbuild from inlining it,
 * which would turn `unverified(a || b) ?? c` into the syntax error `a || b ?? c`.
 */
export function unverified(...[value]: [unknown]): Untyped {
  return value;
}

/** Copies a JSON value, changing each string in it. As in JSON, absent fields go and absent items are `null`. */
export function mapStrings(
  value: unknown,
  change: (text: string) => unknown,
  changeKey = change,
  changeNumber?: (number: number) => unknown,
): unknown {
  if (typeof value === "string") return change(value);
  if (typeof value === "number" && changeNumber) return changeNumber(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item ?? null, change, changeKey, changeNumber));
  if (!isRecord(value)) return value;
  const copy: Record<string, unknown> = {};
  for (const key of Object.keys(value)) {
    if (value[key] === undefined) continue;
    const [name, item] = [String(changeKey(key)), mapStrings(value[key], change, changeKey, changeNumber)];
    // Assigning `__proto__` would set the prototype.
    if (name === "__proto__")
      Object.defineProperty(copy, name, { value: item, enumerable: true, writable: true, configurable: true });
    else copy[name] = item;
  }
  return copy;
}
