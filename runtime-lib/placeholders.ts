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
