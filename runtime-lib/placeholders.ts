// Values that a dry run cannot know. Each is a text between two private-use characters, so it survives copying and
// marks every text that it is put in.
import { isRecord } from "./values.js";

const [OPEN, CLOSE] = ["\ue000", "\ue001"];

export const placeholder = (label: string): string => OPEN + label + CLOSE;

export const isUnknown = (value: unknown): boolean => typeof value === "string" && value.includes(OPEN);

export function holdsUnknown(value: unknown): boolean {
  return Array.isArray(value) || isRecord(value) ? Object.values(value).some(holdsUnknown) : isUnknown(value);
}

/** `<steps.draft.title: string>` */
export const showPlaceholders = (text: string): string => text.replaceAll(OPEN, "<").replaceAll(CLOSE, ">");

/** A dry run has the name of a declared secret in place of its value. */
const NOT_KNOWN = /\ue000[^\ue001]*\ue001|<secret \w+>/g;
/** Digits fit anywhere in a URL, and no encoding changes them. */
const STAND_IN = "918273645546372810";

/** Makes a URL of `texts`, and keeps what is not known in them as it is. */
export function aroundUnknowns(texts: string[], makeUrl: (...texts: string[]) => string): string {
  const unknowns = texts.flatMap((text) => text.match(NOT_KNOWN) ?? []);
  const url = makeUrl(...texts.map((text) => text.replace(NOT_KNOWN, STAND_IN)));
  return url.replaceAll(STAND_IN, () => unknowns.shift() ?? STAND_IN);
}
