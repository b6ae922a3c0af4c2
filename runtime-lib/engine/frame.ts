import { Halt } from "../errors.js";
import type { History } from "../journal/history.js";
import type { FinishRecord, Numbered } from "../journal/records.js";
import type { StepOptions } from "./action.js";
import type { Budget } from "./budget.js";

/** One attempt of a group, or the run itself: what the steps in it have in common. */
export interface Frame {
  parent?: Frame;
  /** The group's path; empty for the run. */
  path: string;
  signal: AbortSignal;
  budgets: readonly Budget[];
  /** The journal line at which this attempt began. Failures before it belong to an attempt that is over. */
  since: number;
  /** The latest journal line of any step that has ended in here. */
  latest: number;
  /** A failure in here does not end the run: this group, or one around it, retries or goes on. */
  absorbsFailure: boolean;
  /** Set while a finished group is entered only to read its steps' results. Nothing may start. */
  replaying?: "success" | "failed";
  /** What a group says about repeating goes for the steps in it. */
  inherited?: Pick<StepOptions<unknown>, "cache" | "rerun">;
  /** Inside a fan-out, where progress shows counts instead of steps. */
  counted: boolean;
}

/**
 * Whether a failure in this frame stays one, where otherwise its step would run again: a group has yet to act on it
 * or is being replayed, or the run went on into `run_on` steps and waits there. A budget may have been raised since.
 */
export function holdsFailure(
  frame: Frame,
  { line, reason, tolerated }: Numbered<FinishRecord>,
  history: History,
): boolean {
  if (line < frame.since) return false;
  if (frame.replaying === "failed" || (line < history.waitedAt && !tolerated)) return true;
  return frame.absorbsFailure && reason !== "budget_exceeded";
}

/** A finished group holds a step that has to run, so the group is not finished after all. */
export class Outdated extends Halt {}

/** The replay of a failed group has come to a step that the group never got to. */
export class NotReached extends Halt {}
