// The parts of the runtime that look into a text, for the sandbox, where a text may hold references.
// The workflow's bundle has these in place of the real ones.
import { Refusal } from "../../errors.js";
import { CLOSE, NUMBER, OPEN } from "../../journal/payloads.js";
import * as values from "../../values.js";
import { escaped, withRunFolder } from "../references.js";

const SECRET = /\u27e6secret[\w-]*:([^\u27e7]*)\u27e7/;

const NUMBER_IN_JSON = /"\u27e6secret-number:([^\u27e7]*\u27e7)"/g;
const DIGITS = `${OPEN}secret-digits:`;

/** A secret within JSON has to be escaped as JSON, once it is there, unless it is a number. */
export function text(value: unknown): string {
  if (typeof value === "string") return value.replace(NUMBER, DIGITS);
  return values
    .text(value)
    .replace(NUMBER_IN_JSON, `${DIGITS}$1`)
    .replace(/(\u27e6secret(?:-trimmed)?(?:-json)*):/g, "$1-json:");
}

export const wholeNumber = (value: unknown, source: string): number | string =>
  typeof value === "string" && value.startsWith(NUMBER) ? text(value) : values.wholeNumber(value, source);

export function equal(packedLeft: unknown, packedRight: unknown): boolean {
  if (values.equal(packedLeft, packedRight)) return true;
  const [left, right] = [packedLeft, packedRight].map((side) => values.mapStrings(side, withRunFolder));
  if (values.equal(left, right)) return true;
  const doubtful: string[] = [];
  const couldBe = (...sides: unknown[]) => {
    const isNumeric = sides.some((side) => typeof side === "string" && side.startsWith(NUMBER));
    const [one, other] = sides.map((side) => (isNumeric && typeof side === "number" ? String(side) : side));
    if (typeof one !== "string" || typeof other !== "string" || !mayBeEqual(one, other)) return false;
    doubtful.push(one, other);
    return true;
  };
  if (values.equal(left, right, couldBe)) doubtful.forEach(assertNoSecret);
  return false;
}

export function matches(value: unknown, pattern: string): boolean {
  return value != null && values.matches(plain(text(value)), plain(pattern));
}

export function field(value: unknown, key: string | number): values.Untyped {
  const looksInside = typeof value === "string" && (key === "length" || /^\d+$/.test(String(key)));
  return looksInside ? escaped(values.field(plain(value), key)) : values.field(value, key);
}

export const ordered = (value: unknown): unknown => (typeof value === "string" ? plain(value) : value);

/** Whether two spellings could stand for one text. What is before and after the secrets is known, and none is empty. */
function mayBeEqual(one: string, other: string): boolean {
  const [these, those] = [one.split(SECRET), other.split(SECRET)];
  const [start, end, otherStart, otherEnd] = [these[0] ?? "", these.at(-1) ?? "", those[0] ?? "", those.at(-1) ?? ""];
  return (
    (these.length > 1 || those.length > 1) &&
    one !== "" &&
    other !== "" &&
    (start.startsWith(otherStart) || otherStart.startsWith(start)) &&
    (end.endsWith(otherEnd) || otherEnd.endsWith(end))
  );
}

function plain(packed: string): string {
  assertNoSecret(packed);
  return withRunFolder(packed).replaceAll(OPEN + CLOSE, OPEN);
}

/** No step's failure, which `allow_failure` would turn into another way through the workflow. */
function assertNoSecret(packed: string): void {
  const name = SECRET.exec(packed)?.[1];
  if (name === undefined) return;
  throw new Refusal(
    `An expression looks into a text that holds the secret ${name}, whose value only steps have on Temporal.\n` +
      "Decide in a `transform` or a command, build again, and resume the run.",
  );
}
