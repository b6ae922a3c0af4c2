import type { conform } from "../validator.js";
import type { Action, Attempt, Check, StepOptions } from "./action.js";
import type { Frame } from "./frame.js";
import type { Outcome } from "./outcome.js";
import type { TaskStep } from "./run-task.js";
import type { Step } from "./step.js";

export interface Work<T> {
  action: Action<T>;
  options: StepOptions<T>;
}

/** Stands between a program and the world, as for a test or on Temporal. What it gives counts as the step. */
export interface Host {
  /** No step has its effect, so there is nothing in the world for a check to look at. */
  simulates?: boolean;
  adapt?<T>(path: string, work: Work<T>): Work<T>;
  /** The text of a file that the step at `path` reads. `fromDisk` gives the real one. */
  read?(path: string, name: string, fromDisk: () => string): string;
  /** Takes the place of writing a step's result file. */
  write?(file: string, text: string): void;
  /** `run.artifacts`, where the steps work on another machine. */
  artifacts?: string;
  /** Chooses the moment to `run` a step. */
  schedule?<T>(
    signal: AbortSignal,
    describe: () => Action<T>,
    run: (describe: () => Action<T>) => Promise<Outcome<T>>,
  ): Promise<Outcome<T>>;
  /** Makes the step's open attempt elsewhere, with its hooks, checks and timeout. Gives nothing to leave it here. */
  attempt?<T>(step: TaskStep<T>): Promise<T> | undefined;
  /** The step's `verify`, for an attempt that is made away from the program. */
  checksOf?(result: unknown, attempt: Attempt): Promise<Check[]>;
  /** Takes the place of `conform`, where the program has references for some of a value's parts. */
  conform?<T>(frame: Frame, ...args: Parameters<typeof conform>): T | Promise<T>;
  /** How much of its timeout a group had used before this host took it over. */
  timeSpent?<T>(group: Step<T>): number;
}
