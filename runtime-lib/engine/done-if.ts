import { Halt, messageOf } from "../errors.js";
import { parseExactJson } from "../exact-json.js";
import { OpenAttempt } from "./attempt.js";
import { withDeadline } from "./deadline.js";
import type { TaskStep } from "./run-task.js";

const PROBE_TIMEOUT_MS = 30_000;

/** Asks `done_if` whether the effect happened. What it prints stands for the step's output. Gives nothing for no. */
export async function probe<T>(step: TaskStep<T>): Promise<{ result: T } | { doubt: string } | undefined> {
  const { action, options, frame, session } = step;
  const passes = options.doneIf?.();
  if (!passes) return undefined;
  session.journal.sync();
  let stdout: string | undefined;
  try {
    const timeoutMs = options.timeoutMs ?? PROBE_TIMEOUT_MS;
    stdout = await withDeadline(frame.signal, timeoutMs, (deadline) =>
      passes(new OpenAttempt(step, deadline), action.place),
    );
    if (stdout === undefined) return undefined;
    const result: unknown = action.resultFrom ? action.resultFrom(stdout) : parseExactJson(stdout);
    return { result: await step.scope.conform<T>(result, action.validate, (problems) => new Error(problems)) };
  } catch (error) {
    if (error instanceof Halt || frame.signal.aborted) throw error;
    if (stdout === undefined) return { doubt: `Its done_if could not tell: ${messageOf(error)}` };
    if (options.resultUnused) return { result: undefined as T };
    return { doubt: `Its done_if passes, but does not print the result that later steps read: ${messageOf(error)}` };
  }
}
