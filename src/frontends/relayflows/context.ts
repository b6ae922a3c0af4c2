import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import type { Source } from "../../ir/source.js";
import type { Cli, Config } from "./config.js";
import type { Dialect } from "./dialect.js";
import type { Output } from "./output.js";

export const STEP_TYPES = ["deterministic", "llm", "agent"] as const;

export type StepType = (typeof STEP_TYPES)[number];

/** Stands for a setting that is there but wrong, and has been reported. */
export const REPORTED = "reported";

export interface NamedAgent {
  cli: Cli | typeof REPORTED;
  model?: string;
}

/** What later steps may know of a step. Both are absent if it has a mistake that hides them. */
export interface Earlier {
  type?: StepType;
  output?: Output;
}

/** What a step needs to know of the spec around it. */
export interface Context {
  source: Source;
  diagnostics: Diagnostics;
  dialect: Dialect;
  config: Config;
  /** The flow's CLI, or else the project's. */
  cli?: Cli | typeof REPORTED;
  agents: Map<string, NamedAgent> | typeof REPORTED;
  limitsDollars: boolean;
  /** Each step's id in the IR, by the one in the file. */
  ids: Map<string, string>;
  /** The steps above the one that is being read. */
  earlier: Map<string, Earlier>;
}
