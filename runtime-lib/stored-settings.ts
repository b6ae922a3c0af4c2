// Keys and variables that a person keeps in files.
import { join } from "node:path";
import { parseEnv } from "node:util";
import { codeOf, messageOf, Refusal } from "./errors.js";
import { readText } from "./read-text.js";
import { field } from "./values.js";

/** A quoted value, which stays as it is; or else indentation, a line of comment, or blanks at the end of a line. */
const QUOTED_OR_PADDING = /(= *(["'`]).*?\2)|^[ \t]*(?:#[^\r\n]*)?|[ \t]+$/gms;

/** Node 20 takes tabs, and a line of blanks with all that follows it, for part of the next name or of the value. */
const parseDotEnv = (text: string) => parseEnv(text.replace(QUOTED_OR_PADDING, "$1"));

export const readDotEnv = () => readOptional(".env", parseDotEnv);

export function storedKey(home: string | undefined, { variable, provider }: { variable: string; provider: string }) {
  if (!home) return undefined;
  const stored: unknown = readOptional(join(home, ".runeflow", "credentials.json"), JSON.parse);
  const entry: unknown = field(stored, variable) ?? field(stored, provider);
  const key: unknown = field(entry, "apiKey") ?? entry;
  return typeof key === "string" ? key : undefined;
}

function readOptional<T>(file: string, parse: (text: string) => T): T | undefined {
  try {
    return parse(readText(file));
  } catch (error) {
    // Python projects often call their virtual environment's folder `.env`.
    if (codeOf(error) === "ENOENT" || codeOf(error) === "EISDIR") return undefined;
    // A parser's message quotes the text around the mistake, which here would be a key.
    throw new Refusal(`Cannot read ${file}: ${error instanceof SyntaxError ? "it is not JSON" : messageOf(error)}.`);
  }
}
