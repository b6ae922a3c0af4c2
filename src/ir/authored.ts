// A workflow that is written as code has no steps in the IR, and comes to codegen as this.
import type { Span } from "./source.js";

export interface Calls {
  /** `chosenBy`: the input that names the CLI. */
  agents: { cli: string; program?: string; model?: string; chosenBy?: string; span: Span }[];
  commands: string[];
}

export interface AuthoredProgram {
  /** A module that exports `run`. */
  entry: string;
  /** An expression of that module, which gives the script's `Controls`. */
  controls: string;
  /** The files behind the names that it, or the author's code, imports. No path gets into the script. */
  modules: Record<string, string>;
  /** Which of them is the index of the runtime. */
  runtime: string;
  /** Declares `Inputs` and `Outputs`. */
  types: string;
  /** What its code can be seen to call. */
  uses: Calls;
  /** The calls in its own file, each with its first argument if that is a plain text, and their list for a person. */
  calls: { line: number; verb: string; subject?: string }[];
  plan: string;
}
