import type { Definition } from "../define.js";
import { COMMANDS } from "./commands.js";
import { DECLARATIONS } from "./declarations.js";
import { FLOW } from "./flow.js";
import { SYNTAX } from "./syntax.js";
import { TYPES } from "./types.js";

export const SECTIONS = {
  "Files and syntax": SYNTAX,
  Declarations: DECLARATIONS,
  "Names and types": TYPES,
  Flow: FLOW,
  Commands: COMMANDS,
};

const ALL = { ...SYNTAX, ...DECLARATIONS, ...TYPES, ...FLOW, ...COMMANDS };

export type Code = keyof typeof ALL;
export type DetailsOf<C extends Code> = Parameters<(typeof ALL)[C]["describe"]>[0];

/** Every diagnostic that wfc can give. Codes are stable. */
export const CATALOGUE: { [C in Code]: Definition<DetailsOf<C>> } = ALL;

export const isCode = (name: string): name is Code => Object.hasOwn(CATALOGUE, name);
