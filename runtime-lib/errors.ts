import type { Failure, Question } from "./api.js";

interface RetryHints {
  /** What the attempt produced, though it was not accepted. */
  output?: unknown;
  /** The service is busy or down: the same request may work later. */
  transient?: boolean;
  retryAfterMs?: number;
  /** The attempt may have had its effect, so the step must not try again by itself. */
  isInDoubt?: boolean;
}

/** Work went wrong. `retry`, `fallback` and `allow_failure` handle this error and no other. */
export class StepError extends Error {
  constructor(
    readonly failure: Failure,
    readonly hints: RetryHints = {},
  ) {
    super(failure.message);
    this.name = failure.name;
  }

  static from(error: unknown): StepError {
    if (error instanceof StepError) return error;
    return new StepError({ name: "Error", message: messageOf(error), reason: "worker_error" });
  }
}

export const listMisses = (misses: string[]): string => misses.map((miss) => `- ${miss}`).join("\n");

export function verificationError(message: string, output?: unknown): StepError {
  return new StepError({ name: "VerificationError", message, reason: "verification_failed" }, { output });
}

/** Fails the attempt that produced `output`, if its checks have missed anything. */
export function assertNoMisses(misses: string[], output: unknown): void {
  if (misses.length > 0) throw verificationError(`Verification failed:\n${listMisses(misses)}`, output);
}

/** An error in the step's own arguments, which no retry can mend. */
export function argumentError(message: string): StepError {
  return new StepError({ name: "ArgumentError", message, reason: "worker_error", permanent: true });
}

/** Unwinds the program without being any step's failure, so no step's policy may catch it. */
export abstract class Halt extends Error {}

/** The run cannot start, or go on, as it was asked to. */
export class Refusal extends Halt {
  override name = "Refusal";
}

/** A person has to answer first. */
export class Waiting extends Halt {
  constructor(readonly questions: Question[]) {
    super();
  }
}

/** The run was told to stop. It can be resumed. */
export class Stopped extends Halt {
  override name = "Stopped";
}

/** The journal cannot be written, so nothing more may happen. */
export class JournalError extends Halt {
  override name = "JournalError";
  /** The step that could not be recorded. */
  step?: string;
}

/** Reads `message` by shape, since errors from a `vm` context are not instances of this realm's `Error`. */
export function messageOf(error: unknown): string {
  return String(typeof error === "object" && error !== null && "message" in error ? error.message : error);
}

export function codeOf(error: unknown): unknown {
  return typeof error === "object" && error !== null && "code" in error ? error.code : undefined;
}

/** The name of the failure when a person gives an answer that a gate rejects. */
export const REJECTED = "Rejected";

/** The name of the failure when a hook ends the run. No step tolerates it. */
export const ABORTED = "Aborted";
