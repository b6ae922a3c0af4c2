// A step's `before` and `after` commands.
import type { Attempt, Place } from "./action.js";
import type { Step } from "./step.js";

/** Once, for all of the step's attempts. */
export async function runBefore<T>({ options, session }: Step<T>, attempt: Attempt, place?: Place): Promise<void> {
  if (attempt.recall("before")) return;
  session.journal.sync();
  await options.before?.()(attempt, place);
  attempt.remember("before", true);
}

export async function runAfter<T>({ options, session }: Step<T>, attempt: Attempt, place?: Place): Promise<void> {
  session.journal.sync();
  await options.after?.()(attempt, place);
}
