// What a step does (an `Action`), apart from how the engine treats it (`StepOptions`).

import type { Question, Reason } from "../api.js";
import type { Environment, Variables } from "../environment.js";
import type { Recorded } from "../journal/history.js";
import type { Usage } from "../journal/records.js";
import type { Family } from "../processes/kill.js";
import type { ProcessResult } from "../processes/spawn.js";
import type { ProcessId } from "../processes/table.js";
import type { Validator } from "../validator.js";
import type { AnswerRule } from "../workflow.js";
import type { Limits } from "./budget.js";
import type { Scope } from "./scope.js";

/** Where a step's commands run. */
export interface Place {
  cwd?: string;
  env?: Variables;
}

export interface Product<T> {
  value: T;
  /** What `contains` and `matches` look at, where that is not the value itself. */
  text?: string;
  /** The files that an agent wrote. */
  artifacts?: string[];
  /** The task has run the step's checks itself. */
  isVerified?: boolean;
  /** The task has called `accept` itself. */
  isAccepted?: boolean;
}

interface Described {
  kind: string;
  /** With the step's revision, these decide whether a recorded result still holds. */
  inputs: unknown;
}

/** Work whose result the journal keeps, so that it is done once. */
export interface Task<T> extends Described {
  /** `none` needs no sync, and is always safe to do again. `remote` is never repeated unasked. */
  effect: "none" | "local" | "remote";
  perform(attempt: Attempt): Product<T> | Promise<Product<T>>;
  /** For a command: what `perform` makes of how it went. */
  judge?(result: ProcessResult, attempt: Attempt): Product<T>;
  /** Checks a result that did not come from `perform`. */
  validate?: Validator;
  place?: Place;
  /** The result, given what `done_if` printed. The default reads it as JSON. */
  resultFrom?(stdout: string): unknown;
  /** The result that a failed step still has under `allow_failure`. */
  resultAfter?(message: string, output: unknown): T;
}

/** A step that holds other steps. Its result is made again from theirs at every resume. */
export interface Group<T> extends Described {
  /** A called workflow's own. */
  budget?: Limits;
  enter(scope: Scope): Promise<T>;
}

export type Action<T> = Task<T> | Group<T>;

/** Says what is wrong with a result, or nothing. */
export type Check = (
  subject: Pick<Product<unknown>, "artifacts"> & { text: string; place?: Place; attempt: Attempt },
) => Miss | Promise<Miss>;
export type Miss = string | undefined;

/** Gives what the command printed, if it passes. */
export type Probe = (attempt: Attempt, place?: Place) => Promise<string | undefined>;

/** A command that has to pass. */
export type Hook = (attempt: Attempt, place?: Place) => Promise<void>;

export interface StepOptions<T> {
  /** Changes when the author changes what the step does. */
  revision?: string;
  retry?: number;
  /** The only reasons for which another attempt is made. */
  retryOn?: Reason[];
  retryDelayMs?: number;
  backoff?: "exponential";
  timeoutMs?: number;
  cache?: false;
  rerun?: "always";
  recovery?: "retry" | "manual";
  doneIf?: () => Probe;
  /** No other step reads the result, so `done_if` need not supply one. */
  resultUnused?: true;
  budget?: Limits;
  verify?: (result: T) => Check[];
  /** Runs once, before the first attempt. */
  before?: () => Hook;
  /** Runs once an attempt has passed its checks. */
  after?: () => Hook;
  failMessage?: () => string;
  /** A failure leaves a result to read, as a command's exit code. */
  keepsResult?: true;
  /** Its failures are tolerated, but not a person's rejection. */
  heedsRejection?: true;
}

export interface RunView extends Recorded {
  id: string;
  folder: string;
  /** The folder for files that steps hand to one another, if the workflow has one. */
  artifacts?: string;
}

/** What a task may use while it runs. */
export interface Attempt {
  readonly run: RunView;
  readonly path: string;
  /** From 1. */
  readonly number: number;
  readonly signal: AbortSignal;
  readonly timeoutMs: number | undefined;
  readonly environment: Environment;
  readonly family: Family;
  /** In a test or a dry run, which must leave the world alone. */
  readonly isSimulated: boolean;
  /** Why the attempt before this one failed, and what it produced. */
  readonly feedback: { message: string; reason: string; output: unknown } | undefined;
  /** Records a process, so that a resume can end it. */
  adopt(leader: ProcessId): void;
  charge(usage: Usage): void;
  /** Gets a person's answer, or makes the run wait for one. */
  ask(
    question: Omit<Question, "path">,
    rule: AnswerRule & { fallback?: unknown; required?: boolean },
  ): Promise<unknown>;
  /** Shown under `--verbose`. */
  log(text: string): void;
  /** Shown always, after the step's path. */
  notice(text: string): void;
  /** What an agent is doing now. */
  show(activity: { tool: string } | { said: string }): void;
  /** Journals a value that later attempts, and a resume, can recall until the step has ended. A kill needs no sync. */
  remember(key: string, value: unknown, survives?: "kill" | "power cut"): void;
  recall<Value>(key: string): Value | undefined;
  /** Runs all of the step's checks, so that one attempt learns of every miss. */
  missesOf(product: Product<unknown>): Promise<string[]>;
  /** What follows passed checks, and can still fail the attempt: the `after` hook and a strict budget. */
  accept(): Promise<void>;
  /** Gives the budgets that the step is under, or fails if one is used up. */
  assertBudget(): readonly Limits[];
  /** Waiting for a person, or for a turn, does not count towards the step's timeout. */
  untimed<Value>(wait: () => Promise<Value>): Promise<Value>;
}
