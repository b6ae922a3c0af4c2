import type { Failure } from "../api.js";
import { StepError } from "../errors.js";

/** What the rest of the program can read of a step. */
export interface Outcome<T> {
  value: T | undefined;
  status: "success" | "failed" | "skipped";
  attempts: number;
  error?: { name: string; message: string };
  path: string;
  inputs: unknown;
  startedAt: number;
  finishedAt: number;
  /** A failure that the run does not go on after. */
  fatal?: Failure;
}

export function raise<T>(outcome: Outcome<T>): Outcome<T> {
  if (outcome.fatal) throw errorOf(outcome);
  return outcome;
}

/** The error of a step that can only fail. */
export function errorOf({ fatal, path }: Outcome<unknown>): Error {
  return fatal ? new StepError(fatal) : new Error(`The step ${path} should have failed.`);
}

export interface Done<T> extends Outcome<T> {
  value: T;
}

/** A step that was skipped, or that control has not come to. */
export const notRun: Outcome<never> = {
  value: undefined,
  status: "skipped",
  attempts: 0,
  path: "",
  inputs: undefined,
  startedAt: 0,
  finishedAt: 0,
};

export const isoTime = (time: number): string => new Date(time).toISOString();
