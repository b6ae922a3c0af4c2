import { parseJson } from "../parse-json.js";

/** A string, or else a number. Valid JSON has digits nowhere else. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

const isTooLarge = (token: string) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));

/** An integer that a number cannot hold, such as a 64-bit ID, stays text. Rounded, it would name something else. */
export function parseExactJson(text: string): unknown {
  const value = parseJson(text);
  if (value === undefined || !/[:,[]\s*-?\d{16}|^\s*-?\d{16}/.test(text)) return value;
  return JSON.parse(text.replace(TOKEN, (token) => (isTooLarge(token) ? `"${token}"` : token)));
}
