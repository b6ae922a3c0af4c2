import type { Failure } from "../api.js";
import { StepError } from "../errors.js";

/** The failure in the author's words, if there are any. */
export function withFailMessage(failure: Failure, failMessage?: () => string): Failure | undefined {
  try {
    const message = failMessage?.();
    return message ? { ...failure, message, cause: failure.cause ?? failure.message } : undefined;
  } catch (error) {
    if (!(error instanceof StepError)) throw error;
    return undefined; // A message that cannot be put together must not hide the failure.
  }
}
