/**
 * A string, or else a number. Valid JSON has digits nowhere else.
 * The string ends at the first quote that is not escaped: a group for each escape would overflow the stack in a long one.
 */
const TOKEN = /".*?(?<!\\)(?:\\\\)*"|-?\d[\d.eE+-]*/gs;

const isTooLarge = (token: string) => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));

/**
 * Respells valid JSON so that an integer that a number cannot hold, such as a 64-bit ID, stays text.
 * Rounded, it would name something else.
 */
const withExactIntegers = (json: string): string =>
  /(^|[:,[])\s*-?\d{16}/.test(json) ? json.replace(TOKEN, (token) => (isTooLarge(token) ? `"${token}"` : token)) : json;

/** Throws as `JSON.parse` does. */
export function parseExactJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  const exact = withExactIntegers(text);
  return exact === text ? value : JSON.parse(exact);
}
