import type { Definition } from "../define.js";
import { AGENT_STEPS } from "./agents.js";
import { COMMANDS } from "./commands.js";
import { CONVERSION } from "./conversion.js";
import { DECLARATIONS } from "./declarations.js";
import { EXTENSIONS } from "./extensions.js";
import { FLOW } from "./flow.js";
import { CODE_FORMATS, DATA_FORMATS } from "./formats.js";
import { GITHUB_ACTIONS } from "./github-actions.js";
import { SYNTAX } from "./syntax.js";
import { TEMPORAL } from "./temporal.js";
import { TYPES } from "./types.js";

export const SECTIONS = {
  "Files and syntax": SYNTAX,
  Declarations: DECLARATIONS,
  "Names and types": TYPES,
  Flow: FLOW,
  Commands: COMMANDS,
  Agents: AGENT_STEPS,
  "Runtime modules and MCP": EXTENSIONS,
  "YAML and JSON formats": DATA_FORMATS,
  "TypeScript flows": CODE_FORMATS,
  "GitHub Actions": GITHUB_ACTIONS,
  Temporal: TEMPORAL,
  Conversion: CONVERSION,
};

const ALL = {
  ...SYNTAX,
  ...DECLARATIONS,
  ...TYPES,
  ...FLOW,
  ...COMMANDS,
  ...AGENT_STEPS,
  ...EXTENSIONS,
  ...DATA_FORMATS,
  ...CODE_FORMATS,
  ...GITHUB_ACTIONS,
  ...TEMPORAL,
  ...CONVERSION,
};

export type Code = keyof typeof ALL;
export type DetailsOf<C extends Code> = Parameters<(typeof ALL)[C]["describe"]>[0];

/** Every diagnostic that wfc can give. Codes are stable. */
export const CATALOGUE: { [C in Code]: Definition<DetailsOf<C>> } = ALL;

export const isCode = (name: string): name is Code => Object.hasOwn(CATALOGUE, name);
