// What to do about a step that started and left no result, so that nobody knows whether its effect happened.
import { Halt, messageOf, StepError } from "../errors.js";
import { isUnsettled } from "../journal/history.js";
import { conform } from "../validator.js";
import { OpenAttempt } from "./attempt.js";
import { withDeadline } from "./deadline.js";
import type { Outcome } from "./outcome.js";
import type { TaskStep } from "./run-task.js";

const PROBE_TIMEOUT_MS = 30_000;

export function recoveryOf<T>({ options, action }: TaskStep<T>): "retry" | "manual" {
  if (action.effect === "none") return "retry";
  return options.recovery ?? (options.cache === false || action.effect === "remote" ? "manual" : "retry");
}

export function isInDoubt<T>(step: TaskStep<T>): boolean {
  const { past } = step;
  return (
    past !== undefined && step.action.effect !== "none" && isUnsettled(past) && !step.isOrderedAgain(past.start.line)
  );
}

/** Settles the step without running it, or gives nothing if it is to run again. */
export async function recover<T>(step: TaskStep<T>): Promise<Outcome<T> | undefined> {
  const { past, path, session } = step;
  if (!past?.finish) step.finish({ status: "interrupted", reason: "crashed" });
  const found = await probe(step);
  if (!found && recoveryOf(step) === "retry" && !session.answers.has(path)) return undefined;
  const isDone = found && "result" in found;
  const decision = isDone ? found : await session.answers.decide(step, found?.doubt);
  if (decision === "retry") return undefined;

  // The verdict is on the step as it is now. Under an older definition, the next resume would find it changed.
  if (past && !step.matches(past)) step.start(past.start.attempt);
  if (decision !== "fail") return step.succeed(decision.result as T, isDone ? "done_if passed" : "result given");
  return step.fail(
    new StepError({ name: "Error", message: "Marked as failed after an interruption.", reason: "crashed" }),
  );
}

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
    const result: unknown = action.resultFrom ? action.resultFrom(stdout) : JSON.parse(stdout);
    return { result: conform(result, action.validate, (problems) => new Error(problems)) };
  } catch (error) {
    if (error instanceof Halt || frame.signal.aborted) throw error;
    if (stdout === undefined) return { doubt: `Its done_if could not tell: ${messageOf(error)}` };
    if (options.resultUnused) return { result: undefined as T };
    return { doubt: `Its done_if passes, but does not print the result that later steps read: ${messageOf(error)}` };
  }
}
