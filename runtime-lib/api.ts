// What a program that imports a script sees. `wfc build --dts` copies these declarations, so they import nothing.

export interface RunOptions {
  /** Starts the run with this ID, or continues it if it exists. */
  runId?: string;
  /** Continues this run, or, with `true`, the workflow's latest. */
  resume?: string | true;
  /** Answers for gates, by path. */
  answers?: Record<string, unknown>;
  runsDir?: string;
  /** Dollars. Replaces the workflow's own `max_usd`, for this process and later ones. */
  budget?: number;
  reuseFrom?: string;
  rerun?: string[];
  keep?: string[];
  /** For a workflow that has `env`: variables that win over all others. A run keeps those it began with. */
  env?: Record<string, string>;
  /** Steps with `skippable: true` to pass over, or the only ones of them to run. */
  skip?: string[];
  only?: string[];
  /** Stops the run and its processes. It can be resumed. */
  signal?: AbortSignal;
}

export interface RunResult<Outputs> {
  run_id: string;
  status: RunStatus;
  /** Null unless the run succeeded. */
  outputs: Outputs | null;
  error?: Failure;
  waiting?: Question[];
}

export type RunStatus = "success" | "halted_on_error" | "failed" | "halted_on_input" | "canceled";

export interface Question {
  path: string;
  prompt: string;
  choices?: readonly string[];
}

/** Why an attempt ended. Every step of every format ends with one of these. */
export type Reason =
  | "success"
  | "verification_failed"
  | "retries_exhausted"
  | "crashed"
  | "lease_expired"
  | "timeout"
  | "worker_error"
  | "budget_exceeded"
  | "canceled";

/** A failure as the journal stores it and `--json` prints it. */
export interface Failure {
  name: string;
  message: string;
  reason: Reason;
  /** The path of the step that failed. Absent when the workflow itself gave up. */
  step?: string;
  /** What went wrong, when `message` is the author's `fail_message`. */
  cause?: string;
  data?: unknown;
  exit_code?: number;
  /** Another attempt would fail in the same way. */
  permanent?: boolean;
  /** The step may have had its effect all the same, so it is treated as an interrupted one. */
  in_doubt?: boolean;
  /** The path of the step whose budget ran out; empty for the run's own. */
  budget?: string;
}
