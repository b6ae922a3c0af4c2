// The states that steps and runs are shown in. The page's script imports this too.
import type { RunStatus } from "../../runtime-lib/api.js";

/** In the order of how much they want a person's attention. */
export const STEP_STATUSES = {
  failed: { sign: "✗", words: "failed", colour: "red" },
  waiting: { sign: "?", words: "waiting", colour: "yellow" },
  interrupted: { sign: "■", words: "interrupted", colour: "yellow" },
  running: { sign: "▸", words: "running", colour: "blue" },
  retrying: { sign: "↻", words: "retrying", colour: "blue" },
  tolerated: { sign: "!", words: "failed, went on", colour: "yellow" },
  success: { sign: "✓", words: "success", colour: "green" },
  skipped: { sign: "–", words: "skipped", colour: "dim" },
  not_run: { sign: "·", words: "not run", colour: "dim" },
} as const;

export type StepStatus = keyof typeof STEP_STATUSES;

export const BY_URGENCY = Object.keys(STEP_STATUSES) as StepStatus[];

export type RunState = RunStatus | "running" | "interrupted" | "damaged";

/**
 * A resume holds the run before it writes, so `end` may be an earlier process's. Find out `isHeld` before the journal
 * is read, so that a run which ends meanwhile is not taken for one that crashed.
 */
export const stateOfRun = (end: { status: RunStatus } | undefined, isHeld: boolean): RunState =>
  isHeld ? "running" : (end?.status ?? "interrupted");

/** The state of a step that a run's state is drawn like. */
export const LOOK_OF_RUN: Record<RunState, StepStatus> = {
  success: "success",
  halted_on_error: "failed",
  failed: "failed",
  damaged: "failed",
  halted_on_input: "waiting",
  canceled: "interrupted",
  interrupted: "interrupted",
  running: "running",
};
