// The journal's format, which docs/journal.md describes. Stored journals must always open: add, never change.
import type { Failure, Question, Reason, RunStatus } from "../api.js";
import type { ProcessId } from "../processes/table.js";

export const FORMAT_VERSION = 1;

/** A value with its secrets and large parts replaced by references: see `Payloads`. */
export type Packed = unknown;

export interface Usage {
  input_tokens: number;
  output_tokens: number;
  /** Absent when the model's price is unknown. */
  usd?: number;
  /** Of one charge for a model call. */
  provider?: string;
}

export interface RunRecord {
  type: "run";
  version: number;
  workflow: string;
  at: number;
  inputs: Packed;
  /** The variables that `--env` gave. */
  env?: Packed;
  /** For a run that began from a checkpoint: the path and result of each step that was done by then. */
  seeds?: Packed;
}

/** A process took up the run. */
export interface OpenRecord {
  type: "open";
  at: number;
  /** Tells this process's commands from all others on the machine. */
  mark: string;
  /** For gates, by path. Each holds until its gate has taken it. */
  answers?: Record<string, Packed>;
  /** Results from before this line no longer count for these steps, or for any step in them. */
  rerun?: string[];
  budget_usd?: number;
  /** The shell command to which `--resume ID` is added to continue the run. */
  command?: string;
  /** The workflow's shape, unless an earlier record has the same. */
  outline?: string;
}

/** The kinds of step that hold other steps, and have no effect or recorded result of their own. */
export const GROUP_KINDS = ["parallel", "each", "loop", "sequence", "call"];

export interface StartRecord {
  type: "start";
  path: string;
  kind: string;
  attempt: number;
  at: number;
  revision?: string;
  inputs: Packed;
}

export interface ProcessRecord extends ProcessId {
  type: "process";
  path: string;
}

export interface SpendRecord extends Usage {
  type: "spend";
  path: string;
  at?: number;
}

/** Where a step stands within its attempts, such as an agent's conversation. It holds until the step ends. */
export interface NoteRecord {
  type: "note";
  path: string;
  key: string;
  value: Packed;
}

export interface FinishRecord {
  type: "finish";
  path: string;
  /** `retrying`: another attempt follows. `interrupted`: nobody knows whether the effect happened. */
  status: "success" | "failed" | "retrying" | "interrupted";
  reason: Reason;
  at: number;
  outputs?: Packed;
  error?: Failure;
  /** The run went on after this failure. */
  tolerated?: boolean;
  /** No further attempt may begin before this time. */
  retry_at?: number;
}

export interface SkipRecord {
  type: "skip";
  path: string;
}

/** What `file()` gave to the step at `path`. */
export interface ReadRecord {
  type: "read";
  path: string;
  file: string;
  text: Packed;
}

export interface EndRecord {
  type: "end";
  status: RunStatus;
  at: number;
  outputs?: Packed;
  error?: Failure;
  waiting?: Question[];
}

/** Names secrets that later records refer to, so that a resume can ask for them before it starts. */
export interface SecretsRecord {
  type: "secrets";
  names: string[];
}

export type JournalRecord =
  | RunRecord
  | OpenRecord
  | StartRecord
  | ProcessRecord
  | SpendRecord
  | NoteRecord
  | FinishRecord
  | SkipRecord
  | ReadRecord
  | EndRecord
  | SecretsRecord;

/** A record and its line number, which orders it among the others. */
export type Numbered<Record> = Record & { line: number };
