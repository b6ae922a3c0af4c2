// What to do about a step that started and left no result, so that nobody knows whether its effect happened.
import { Halt, messageOf, Refusal, StepError } from "../errors.js";
import type { History, StepHistory } from "../journal/history.js";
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

export function hasNoResult({ finish }: StepHistory): boolean {
  return !finish || finish.status === "interrupted" || (finish.status === "failed" && finish.reason === "timeout");
}

export function isInDoubt<T>(step: TaskStep<T>): boolean {
  const { past } = step;
  return (
    past !== undefined && step.action.effect !== "none" && hasNoResult(past) && !step.isOrderedAgain(past.start.line)
  );
}

/** Ends what the attempts of a dead process left running, before anything else can collide with it. */
export async function killLeftovers(history: History): Promise<void> {
  const open = [...history.steps.values()].filter((past) => !past.finish && !history.waiting.has(past.start.path));
  if (open.length === 0 || history.end) return;
  const { killFamily } = await import("../processes/kill.js");
  await Promise.all(
    open.map(({ mark, start, processes }) => killFamily({ mark, attempt: start.line, leaders: processes })),
  );
}

/** Settles the step without running it, or gives nothing if it is to run again. */
export async function recover<T>(step: TaskStep<T>): Promise<Outcome<T> | undefined> {
  if (!step.past?.finish) step.finish({ status: "interrupted", reason: "crashed" });
  const found = await probe(step);
  if (found) return step.succeed(found.value, "done_if passed");
  if (recoveryOf(step) === "retry") return undefined;

  const decision = await step.session.answers.decide(step.path, step.frame.signal);
  if (decision === "retry") return undefined;
  if (decision === "fail") {
    return step.fail(
      new StepError({ name: "Error", message: "Marked as failed after an interruption.", reason: "crashed" }),
    );
  }
  const refuse = (problems: string) =>
    new Refusal(`The answer for ${step.path} must be retry, fail, or the step's result as JSON: ${problems}.`);
  let result: unknown;
  try {
    result = typeof decision === "string" ? JSON.parse(decision) : decision;
  } catch (error) {
    throw refuse(messageOf(error));
  }
  return step.succeed(conform(result, step.action.validate, refuse), "result given");
}

/** Asks `done_if` whether the effect happened. What it prints stands for the step's output. */
async function probe<T>(step: TaskStep<T>): Promise<{ value: T } | undefined> {
  const { action, options, frame, session } = step;
  const passes = options.doneIf?.();
  if (!passes) return undefined;
  session.journal.sync();
  let stdout: string | undefined;
  try {
    const timeoutMs = options.timeoutMs ?? PROBE_TIMEOUT_MS;
    stdout = await withDeadline(frame.signal, timeoutMs, (signal) =>
      passes(new OpenAttempt(step, signal), action.place),
    );
    if (stdout === undefined) return undefined;
    const result: unknown = action.resultFrom ? action.resultFrom(stdout) : JSON.parse(stdout);
    return { value: conform(result, action.validate, (problems) => new Error(problems)) };
  } catch (error) {
    if (error instanceof Halt || frame.signal.aborted) throw error;
    if (stdout === undefined) throw new Refusal(`The done_if of ${step.path} could not tell: ${messageOf(error)}`);
    if (options.resultUnused) return { value: undefined as T };
    throw new Refusal(
      `The done_if of ${step.path} passes, but later steps need its result: make it print that (${messageOf(error)}).`,
    );
  }
}
