import type { Analyses } from "../check/analysis.js";
import type { Diagnostics } from "../diagnostics/diagnostics.js";
import type { AuthoredProgram } from "../ir/authored.js";
import type { Span } from "../ir/source.js";
import type { Workflow } from "../ir/workflow.js";

export interface OutputFile {
  path: string;
  text: string;
}

/** A workflow without errors: its IR, or else the code that it is written as. `start` is the top of its file. */
export type Subject = { start: Span } & ({ workflow: Workflow; analyses: Analyses } | { authored: AuthoredProgram });

/**
 * What `wfc` itself builds a script for: to `run` it, to `assemble` one step's context, to `test` it with mocks,
 * or to `rehearse` it with values that are not known yet.
 */
export type Hosting = "run" | "assemble" | "test" | "rehearse";

export interface TargetOptions {
  /** The script then exports its `controls`. */
  hosting?: Hosting;
  dts?: boolean;
  /** Cron patterns, further secrets by name, and `scope=level` for the job's token. */
  schedule?: string[];
  secret?: string[];
  permission?: string[];
  /**
   * The secret with which a job encrypts the run that it saves, or `false` to save it as it is even where
   * that is public.
   */
  encrypt?: string | false;
}

/** Somewhere that a workflow can run. Its module is loaded only when it is chosen. */
export interface Target {
  /** Which of `TARGET_OPTIONS` it takes. */
  options?: (keyof TargetOptions)[];
  /** For a workflow whose file, or folder, is named `stem`. */
  defaultOutput(stem: string): string;
  /** What is wrong with the call, if anything, as a sentence. */
  refuse(out: string, options: TargetOptions): string | undefined;
  /** Reports what the workflow uses and the target cannot support. */
  check(subject: Subject, diagnostics: Diagnostics, out: string, options: TargetOptions): void;
  /** Called only if there are no errors. Writes nothing. */
  files(subject: Subject, out: string, options: TargetOptions): Promise<OutputFile[]>;
}
