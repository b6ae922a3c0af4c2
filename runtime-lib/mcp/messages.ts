import { parseExactJson } from "../exact-json.js";
import { field } from "../values.js";

/** A result keeps its 64-bit integers, as text. A list of tools does not, since a schema's bounds must be numbers. */
export function parseMessage(text: string): unknown {
  const message = parseExactJson(text);
  return field(field(message, "result"), "tools") ? JSON.parse(text) : message;
}
