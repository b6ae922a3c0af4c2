// What a step does (an `Action`), apart from how the engine treats it (`StepOptions`).

import type { Question } from "../api.js";
import type { Environment, Variables } from "../environment.js";
import type { Usage } from "../journal/records.js";
import type { Family } from "../processes/kill.js";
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
export type Check = (subject: { text: string; place?: Place; attempt: Attempt }) => Miss | Promise<Miss>;
export type Miss = string | undefined;

/** Gives what the command printed, if it passes. */
export type Probe = (attempt: Attempt, place?: Place) => Promise<string | undefined>;

export interface StepOptions<T> {
  /** Changes when the author changes what the step does. */
  revision?: string;
  retry?: number;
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
  failMessage?: () => string;
  /** A failure leaves a result to read, as a command's exit code. */
  keepsResult?: true;
}

/** What a task may use while it runs. */
export interface Attempt {
  readonly signal: AbortSignal;
  readonly timeoutMs: number | undefined;
  readonly environment: Environment;
  readonly family: Family;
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
}
