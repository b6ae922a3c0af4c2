// Transforms are loose JavaScript. This says which of TypeScript's complaints are about real mistakes.
import type { Diagnostic } from "typescript/sync";
import type { Habits } from "./habits.js";

/** JavaScript takes these arguments, and people rely on it. */
export const LOOSE_LIBRARY = `
declare function isNaN(value: any): boolean;
declare function isFinite(value: any): boolean;
interface Array<T> {
  includes(value: T extends string ? string : T extends number ? number : T): boolean;
  indexOf(value: T extends string ? string : T extends number ? number : T): number;
  push(...items: any[]): number;
  unshift(...items: any[]): number;
  fill(): any[];
  concat(...items: (T | ConcatArray<T>)[]): T[];
  concat(...items: any[]): any[];
  reduce(step: (all: any, item: T, index: number, array: T[]) => any, initial: object): any;
}
interface String {
  split(): string[];
  replace(pattern: string | RegExp, replacement: number): string;
  replaceAll(pattern: string | RegExp, replacement: number): string;
  replace(pattern: string | RegExp, replacer: (match: string, ...rest: any[]) => any): string;
  replaceAll(pattern: string | RegExp, replacer: (match: string, ...rest: any[]) => any): string;
  concat(...values: any[]): string;
}
interface Set<T> { add(value: any): this; has(value: any): boolean }
interface ObjectConstructor { values(value: {}): any[]; entries(value: {}): [string, any][] }
`;

/** TypeScript's error codes. Any other, as for an unused comma or an always-true test, is the author's own affair. */
const CODES = {
  unknownName: [2304, 2552, 2580, 2581, 2582, 2583, 2584, 2591, 2592, 2593, 2867, 2868, 18004],
  unknownMember: [2339, 2550],
  misspeltMember: [2551],
  arithmetic: [2362, 2363],
  operator: [2365],
  comparison: [2367],
  argument: [2345, 2769],
  argumentCount: [2554, 2555],
  throws: [2349, 2351, 2448, 2461, 2488],
  assignsConstant: [2588],
};

const kindOf = ({ code }: Diagnostic) =>
  (Object.keys(CODES) as (keyof typeof CODES)[]).find((kind) => CODES[kind].includes(code));

export const isUnknownName = (diagnostic: Diagnostic): boolean => kindOf(diagnostic) === "unknownName";

/** A complaint, with the transform's code around it. */
export interface Complaint {
  diagnostic: Diagnostic;
  before: string;
  subject: string;
  after: string;
  /** Asks TypeScript for the subject's type, which is slow. */
  subjectType(): string;
}

const PRIMITIVE = /^(string|number|boolean|true|false|Date|-?\d.*|".*")$/;
const INPUT_PATH = /^input(\.\w+)*$/;

export function isMistake(complaint: Complaint, habits: Habits): boolean {
  const { diagnostic, before, subject, after } = complaint;
  const kind = kindOf(diagnostic);
  const text = reasonOf(diagnostic);
  const types = typesIn(text);
  if (kind === "assignsConstant") return true;
  // A variable keeps the type of its first value only to TypeScript.
  const receiver = /([\w$]+)(\??\.[\w$]+)*\??\.\s*$/.exec(before.slice(-200))?.[1];
  if ([subject, receiver].some((name) => name && habits.assignedVariables.has(name))) return false;

  switch (kind) {
    case undefined:
      return false;
    case "unknownName":
      // The name of a module has been reported with its `import`.
      return !/^["'`]/.test(subject);
    case "unknownMember":
    case "misspeltMember":
      if (habits.assignedFields.has(subject) || (habits.addsUnknownFields && types[0]?.startsWith("{"))) return false;
      return kind === "misspeltMember" || !types.some(isVague);
    case "arithmetic": {
      const type = complaint.subjectType();
      if (!/^(string|".*")$/.test(type)) return /^(.+\[\]|\{ .+ \})$/.test(type) && !isVague(type);
      return isSurelyText(subject) && !/^\s*(\* ?1|[-|] ?0)(?![\d.])/.test(after);
    }
    case "operator":
      return !types.some(isVague) && !types.every((type) => PRIMITIVE.test(type));
    case "comparison":
      return isImpossible(subject, types);
    case "argument": {
      const [given = "", wanted = ""] = types;
      if (isVague(given)) return false;
      const isConverted = PRIMITIVE.test(given) && /^(string|number|boolean)\b(?!\[)/.test(wanted);
      return (
        !isConverted ||
        (given === "string" && wanted === "number" && isSurelyText(subject) && /\.\w+\($/.test(before.slice(-40)))
      );
    }
    case "argumentCount": {
      const [, least, given] = /(\d+)\S* arguments, but got (\d+)/.exec(text) ?? [];
      return before.endsWith(".") && Number(given) < Number(least) && !habits.definedNames.has(subject);
    }
    case "throws":
      return !typesIn(wholeText(diagnostic)).some(isVague);
  }
}

/** A piece cut from a text may well be digits. A word in quotes is not, nor is what the author declared as text. */
const isSurelyText = (code: string) => /^["']\D/.test(code) || (INPUT_PATH.test(code) && !code.endsWith(".stdout"));

/** `==` converts, and a variable that is set once looks to TypeScript like a choice of one. */
function isImpossible(comparison: string, types: string[]): boolean {
  const kinds = types.map(kindsOf);
  if (types.some(isVague)) return false;
  if (kinds[0]?.[0] === kinds[1]?.[0]) return types.some((type) => type.includes(" | "));
  return /[!=]==/.test(comparison) || !types.every((type) => PRIMITIVE.test(type));
}

/** "No overload matches this call" says less than the reason under it. */
export function reasonOf(diagnostic: Diagnostic): string {
  const reason = /overload/i.test(diagnostic.text) ? diagnostic.messageChain?.at(-1) : undefined;
  return reason ? reasonOf(reason) : diagnostic.text;
}

function wholeText({ text, messageChain = [] }: Diagnostic): string {
  return [text, ...messageChain.map(wholeText)].join(" ");
}

function typesIn(message: string): string[] {
  return Array.from(message.matchAll(/(?:types?|and) '(.*?)'(?=[ .]|$)/gi), ([, type = ""]) => type);
}

/** The members of a union, with all objects as one and all literals as their base. */
function kindsOf(type: string): string[] {
  let outline = type
    .replace(/"[^"]*"/g, "string")
    .replace(/\b(true|false)\b/g, "boolean")
    .replace(/-?\b\d[\d.]*/g, "number");
  for (let before = ""; before !== outline; )
    [before, outline] = [outline, outline.replace(/\{[^{}]+\}|<[^<>]*>/g, "T")];
  return [...new Set(outline.split(" | "))];
}

/** Where TypeScript lost track of a value, or knows only that it is one of several kinds. */
function isVague(type: string): boolean {
  const [kind = "", other] = kindsOf(type);
  return other !== undefined || /^(\{\}|unknown|never)(\[\])*$/.test(kind);
}
