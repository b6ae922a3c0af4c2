// What the client, the workflow and the activities say to one another. All of it is JSON.
// The workflow sees values only as a journal holds them, so a secret stays a reference in Temporal's history.
import type { Failure, Question, RunOptions, RunResult } from "../api.js";
import type { StepOptions } from "../engine/action.js";
import type { Budget } from "../engine/budget.js";
import type { Ending } from "../engine/ending.js";
import type { StepError } from "../errors.js";
import type { StepHistory } from "../journal/history.js";
import type { JournalRecord, Packed, Usage } from "../journal/records.js";
import type { Verbosity } from "../progress/progress.js";
import type { Workflow } from "../workflow.js";
import type { Recipe } from "./recipes.js";

export const WORKFLOW_TYPE = "wfcRun";

/** A local activity that does nothing. */
export const REST = "rest";

/** What the compiler knows of a program, and the host could not find out from it. */
export interface Facts {
  /** Changes with the program and the runtime. */
  build: string;
  /** The variables that its expressions read. */
  variables: string[];
  /** The IDs of the steps that any worker may run. */
  roaming: string[];
  /** The validators that look into texts, and so cannot judge a reference. */
  textValidators: string[];
  /** Who may run its other steps: the workers that see the same files, or a single process. */
  workspace?: "folder" | "process";
}

export interface Program extends Facts {
  workflow: Workflow<unknown, unknown>;
}

/** A command line: the workflow's argument, and that of the `resume` update. */
export interface Request
  extends Pick<RunOptions, "answers" | "budget" | "reuseFrom" | "rerun" | "keep" | "env" | "skip" | "only"> {
  inputs?: unknown;
  /** The run has to exist. */
  resume?: true;
  verbosity?: Verbosity;
  /** What the user would type to continue the run, up to `--resume`. */
  command?: string;
}

/** The latest lines of progress. `end` counts all that there have been. */
export interface Log {
  lines: string[];
  end: number;
}

/** The answer to the `status` query. */
export interface Status {
  progress: Log;
  /** Only while nothing runs. */
  waiting?: Question[];
  /** Why the latest request has left the run waiting as it was. */
  refusal?: string;
}

/** The workflow's result, or the details of its failure. */
export type Report = RunResult<unknown> & { progress: Log };

/** The types of the workflow's failure. */
export const FAILED = "RunFailed";
export const REFUSED = "Refusal";

/** What holds for one session: from a request until the run ends or waits. */
export interface Terms extends Pick<Request, "keep" | "skip" | "only" | "verbosity"> {
  mark: string;
  /** The journal line and the time at which it began. */
  openedAt: number;
  startedAt: number;
  env: Packed;
  /** From the worker's own folder. */
  cwd: string;
  artifacts?: Packed;
}

export interface Opening {
  build: string;
  terms: Terms;
  inputs: Packed;
  variables: Record<string, string>;
  /** The run's folder on the worker that opened the session, for expressions that look into its path. */
  folder: string;
  /** `run.artifacts` */
  artifacts: string;
  /** The journal of `--reuse-from`. */
  donor?: JournalRecord[];
  /** The task queue of the workers that have the run's files. */
  workspaceQueue?: string;
  heartbeatMs: number;
}

/** The records that an activity adds to the journal, and the lines that it adds to the progress. */
export interface News {
  records: JournalRecord[];
  lines: string[];
}

/** By the path of the file, within the run's folder. */
export type ResultFiles = [file: string, text: string][];

export type SentStep = Omit<StepHistory, "notes"> & { notes: [string, Packed][] };

/** One attempt of one step, with the part of the journal that it may look at. */
export interface Order {
  terms: Terms;
  path: string;
  task: Recipe;
  options: Pick<StepOptions<unknown>, "timeoutMs" | "budget"> & {
    before?: Recipe;
    after?: Recipe;
    hasChecks?: boolean;
  };
  budgets: readonly Budget[];
  counted: boolean;
  /** Its effect must not be repeated unasked, not even if Temporal hands the activity out again. */
  isGuarded?: boolean;
  lines: number;
  steps: SentStep[];
  accounts: [account: string, spent: Usage, busyMs: number][];
  /** For a gate: the answer that has just been given, and one that the journal has kept. */
  given?: Packed;
  kept?: Packed;
}

export type Verdict =
  | { value: Packed }
  | { failure: Failure; hints: StepError["hints"] }
  | { waiting: Question[] }
  | { interruption: string };

/** The answer to the `checks` query. */
export type Checks = { checks: Recipe; files: ResultFiles } | { failure: Failure } | { refusal: string };

export interface Activities {
  /** Takes up the run. The workflow has the journal's first `known` records. */
  open(call: {
    request: Request;
    known: number;
    holder: string;
  }): Promise<(News & { opening: Opening }) | { finished: RunResult<Packed> } | { elsewhere: string }>;
  /** Adds `records` to the journal's file. A session that was refused half-way has no ending. */
  close(call: {
    terms: Terms;
    records: JournalRecord[];
    ending?: Ending<Packed>;
  }): Promise<News & { ending?: Ending<Packed> }>;
  attempt(order: Order): Promise<News & Verdict>;
  /** Ends what a lost attempt left running, and gives what it had recorded. */
  salvage(call: { mark: string; line: number }): Promise<{ records: JournalRecord[] }>;
  readFile(call: { terms: Terms; name: string }): Promise<{ text: string } | { problem: string }>;
  writeFiles(call: { files: ResultFiles }): Promise<object>;
}

export type CallOf<Name extends keyof Activities> = Parameters<Activities[Name]>[0];
export type ResultOf<Name extends keyof Activities> = Awaited<ReturnType<Activities[Name]>>;

/** A worker of another build declines a call, and any activity may refuse to go on with the run. */
export type Reply<Result> = { result: Result } | { refusal: string } | { declined: true };
