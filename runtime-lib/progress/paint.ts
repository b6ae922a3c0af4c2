const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34, cyan: 36 };

export type Style = keyof typeof CODES;
export type Paint = (style: Style, text: string) => string;

export const noPaint: Paint = (_, text) => text;

/** Follows no-color.org and FORCE_COLOR. */
export function paintFor(isTerminal: boolean): Paint {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const inColour = FORCE_COLOR ? FORCE_COLOR !== "0" : isTerminal && !NO_COLOR && TERM !== "dumb";
  return inColour ? (style, text) => `\x1b[${CODES[style]}m${text}\x1b[0m` : noPaint;
}
