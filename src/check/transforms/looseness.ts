// Transforms are loose JavaScript. This says which of TypeScript's complaints are about real mistakes.
import type { Diagnostic } from "typescript/sync";

/** JavaScript converts these arguments, and people rely on it. */
export const LOOSE_LIBRARY = `
declare function isNaN(value: any): boolean;
declare function isFinite(value: any): boolean;
declare function parseInt(value: number, radix?: number): number;
declare function parseFloat(value: number): number;
interface Array<T> {
  includes(value: T extends string ? string : T extends number ? number : T): boolean;
  indexOf(value: T extends string ? string : T extends number ? number : T): number;
}
interface String {
  replace(pattern: string | RegExp, replacement: number): string;
  replaceAll(pattern: string | RegExp, replacement: number): string;
  padStart(length: number, filler: number): string;
  concat(...values: any[]): string;
}
interface RegExp { test(value: number): boolean }
interface ObjectConstructor { values(value: {}): any[]; entries(value: {}): [string, any][] }
`;

/** By TypeScript's error codes. Anything else, such as an unused comma or an always-true test, is the author's own affair. */
const UNKNOWN_NAME = [2304, 2552, 2580, 2581, 2582, 2583, 2584, 2591, 2592, 2593, 2867, 2868, 18004];
const UNKNOWN_MEMBER = [2339, 2550];
const MISSPELT_MEMBER = 2551;
const ARITHMETIC = [2362, 2363];
const WRONG_TYPE = [2345, 2349, 2351, 2365, 2367, 2461, 2488, 2554, 2555, 2588, 2769, 2448];

export const isUnknownName = ({ code }: Diagnostic): boolean => UNKNOWN_NAME.includes(code);

/** `operandType` gives the type at the diagnostic's place, and `after` is the code that follows it. */
export function isMistake(diagnostic: Diagnostic, after: string, operandType: () => string): boolean {
  const { code, text } = diagnostic;
  if (isUnknownName(diagnostic)) return true;
  // A field may be added to any object.
  if (code === MISSPELT_MEMBER || UNKNOWN_MEMBER.includes(code)) {
    return (
      !/^\s*(\?\?|\|\|)?=(?!=)/.test(after) &&
      (code === MISSPELT_MEMBER || !hasVagueType(text.replace(/^Property '.*?'/, "")))
    );
  }
  // Dates and booleans are fine in arithmetic.
  if (ARITHMETIC.includes(code)) return /^(string|".*"|.*\[\]|\{ .+ \})$/.test(operandType());
  return WRONG_TYPE.includes(code) && !hasVagueType(wholeText(diagnostic));
}

export function wholeText({ text, messageChain = [] }: Diagnostic): string {
  return [text, ...messageChain.map(wholeText)].join(" ");
}

/** Where TypeScript lost track of a value, or knows only that it is one of several kinds. */
function hasVagueType(text: string): boolean {
  return Array.from(text.matchAll(/(?<!parameter of |to )types? '(.*?)'(?=[ .]|$)/gi)).some(([, type = ""]) => {
    let outline = type;
    for (let before = ""; before !== outline; )
      [before, outline] = [outline, outline.replace(/\{[^{}]+\}|<[^<>]*>/g, "T")];
    const kinds = new Set(outline.replace(/"[^"]*"/g, "string").split(" | "));
    const isConverted = text.startsWith("Operator") && /^(boolean|Date)$/.test(outline);
    return kinds.size > 1 || isConverted || /^(\{\}|unknown|never)(\[\])*$/.test(outline);
  });
}
