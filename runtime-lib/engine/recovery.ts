// What to do about a step that started and left no result, so that nobody knows whether its effect happened.
import { StepError } from "../errors.js";
import { isUnsettled } from "../journal/history.js";
import { probe } from "./done-if.js";
import type { Outcome } from "./outcome.js";
import type { TaskStep } from "./run-task.js";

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
