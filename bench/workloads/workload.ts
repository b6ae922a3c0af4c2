import type { Expected } from "../harness/process-job.js";
import type { Files, Place, Stage } from "../harness/stage.js";

/** A generated workflow that checks, builds and runs. */
export interface Workload {
  /** The one of `files` that is the workflow. */
  file: string;
  files: Files;
  /** Those of `wfc build`. */
  buildFlags?: string[];
  /** The script's flags. */
  flags?: string[];
  /** What only a whole and correct run prints. It is worked out without wfc. */
  result: Expected;
  /** The path of the gate that it ends with. */
  gate?: string;
  /** Starts what it calls, and gives the variables that lead there. */
  servers?(stage: Stage): Promise<Place["env"]>;
}

export interface Variant {
  /** It ends by waiting for a person, so that there is a run to resume. */
  gated?: boolean;
}

export type Sized = (size: number, variant?: Variant) => Workload;

export const range = (count: number) => Array.from({ length: count }, (_, index) => index);

/** The field `n` of some JSON. */
export const total = (n: number) => new RegExp(`"n": ?${n}\\b`);
