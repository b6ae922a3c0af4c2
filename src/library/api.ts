// What `import … from "wfc"` gives. The build ships this file as the package's declarations.
import type { RunOptions, RunResult } from "../../runtime-lib/api.js";

export type { Failure, Question, RunOptions, RunResult, RunStatus } from "../../runtime-lib/api.js";

/** Lines and columns start at 1. */
export interface Issue {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
  severity: "error" | "warning";
  /** `wfc explain` takes it. */
  code: string;
  message: string;
  help: string;
}

export interface Report {
  /** There is no error, though there may be warnings. */
  valid: boolean;
  issues: Issue[];
}

export interface CheckOptions {
  /** The path of a module with custom tools, providers and hooks. */
  runtime?: string;
}

export interface BuildOptions extends CheckOptions {
  /** By default, as for `wfc build`. */
  output?: string;
  target?: "script" | "github-actions" | "temporal";
  dts?: boolean;
  /** For `github-actions`, as the flags of these names. */
  schedule?: string[];
  secret?: string[];
  permission?: string[];
  encrypt?: string | false;
  /** With `false`, the files are only given back. */
  write?: boolean;
}

export interface ConvertOptions {
  to?: "runeflow" | "flowai" | "runner" | "relayflows";
  /** Where the text is going to be kept, which the paths in it start from. */
  output?: string;
  /** Leaves out what the format cannot say, with a warning in place of an error. */
  lossy?: boolean;
}

/** Reports every problem in workflows, or in folders of them. Runs nothing. */
export declare function check(paths: string | string[], options?: CheckOptions): Promise<Report>;

/** Compiles a workflow and writes its files. If it has errors, there are none, and nothing is written. */
export declare function build(
  file: string,
  options?: BuildOptions,
): Promise<Report & { files: { path: string; text: string }[] }>;

/**
 * Builds a workflow into the cache, and runs it in this process and its folder. A run that fails or waits resolves.
 * It rejects where a script would exit 2, and with the `issues` of a workflow that has errors.
 */
export declare function run<Outputs = Record<string, unknown>>(
  file: string,
  inputs?: unknown,
  options?: RunOptions & CheckOptions,
): Promise<RunResult<Outputs>>;

/** Gives the workflow's text in another format, unless it has errors or something would be lost. Writes nothing. */
export declare function convert(file: string, options?: ConvertOptions): Promise<Report & { text?: string }>;
