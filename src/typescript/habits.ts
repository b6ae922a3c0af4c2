import type { Type } from "../ir/types.js";

/**
 * What a transform does that JavaScript allows and TypeScript's inference does not follow.
 * Read off the text, which errs on the side of finding too much, and so only ever makes the check more lenient.
 */
export interface Habits {
  /** Given a value other than by their declaration, so they may change their type, or need no declaration. */
  assignedVariables: ReadonlySet<string>;
  assignedFields: ReadonlySet<string>;
  /** Functions and methods of its own. */
  definedNames: ReadonlySet<string>;
  /** It may give objects fields whose names the code does not show. */
  addsUnknownFields: boolean;
  /** It returns one of `assignedVariables`, whose type is therefore not known. */
  returnsAssigned: boolean;
}

const ASSIGNED = /(?<![\w$])([\w$]+)\s*(?:\?\?|\|\|)?=(?![=>])|\bfor\s*\(\s*([\w$]+)\s+(?:of|in)\b/g;
const DEFINED = /(?<![\w$])([\w$]+)\s*(?::\s*(?:\(|function|[\w$]+\s*=>)|\([\w$,\s]*\)\s*\{)/g;
const RETURNED = /\breturn\s+([\w$]+)\s*[;}\n]/g;

const namesIn = (code: string, pattern: RegExp) => Array.from(code.matchAll(pattern), ([, name = ""]) => name);

export function habitsOf(code: string, input: Type | undefined): Habits {
  const [assignedVariables, assignedFields] = [new Set<string>(), new Set<string>()];
  for (const { 1: assigned, 2: counted = "", index } of code.matchAll(ASSIGNED)) {
    const before = code.slice(Math.max(0, index - 12), index);
    if (before.endsWith(".")) assignedFields.add(assigned ?? counted);
    else if (!/\b(const|let|var)\s+$/.test(before)) assignedVariables.add(assigned ?? counted);
  }
  const spreadsOpenObject = /[{,]\s*\.\.\./.test(code) && input !== undefined && holdsOpenObject(input);
  return {
    assignedVariables,
    assignedFields,
    returnsAssigned: assignedVariables.size > 0 && namesIn(code, RETURNED).some((name) => assignedVariables.has(name)),
    definedNames: new Set(namesIn(code, DEFINED)),
    addsUnknownFields: spreadsOpenObject || /\]\s*(\?\?|\|\|)?=(?![=>])|Object\.(assign|define)/.test(code),
  };
}

export const changesTypes = ({ assignedFields, addsUnknownFields, returnsAssigned }: Habits): boolean =>
  assignedFields.size > 0 || addsUnknownFields || returnsAssigned;

function holdsOpenObject(type: Type): boolean {
  if (type.kind === "array") return holdsOpenObject(type.item);
  if (type.kind === "union") return type.members.some(holdsOpenObject);
  if (type.kind !== "object") return type.kind === "deferred";
  return type.rest !== undefined || [...type.fields.values()].some((field) => holdsOpenObject(field.type));
}
