import { Halt, Refusal, StepError } from "../errors.js";
import type { FinishRecord } from "../journal/records.js";
import type { Task } from "./action.js";
import { OpenAttempt } from "./attempt.js";
import { attemptUntilSettled } from "./attempts.js";
import { assertWithin } from "./budget.js";
import { withDeadline } from "./deadline.js";
import { probe } from "./done-if.js";
import { NotReached, Outdated } from "./frame.js";
import type { Outcome } from "./outcome.js";
import { isInDoubt, recover, recoveryOf } from "./recovery.js";
import { reuse } from "./reuse.js";
import type { Step } from "./step.js";
import { changedRefusal } from "./unrepeatable.js";

export type TaskStep<T> = Step<T, Task<T>>;

/** The step's program was killed, which leaves its effect as much in doubt as if the run had been. */
export class Died extends Halt {}

/** The resume table, from top to bottom. */
export async function runTask<T>(step: TaskStep<T>): Promise<Outcome<T>> {
  const { past, frame, session } = step;
  const finish = step.standingFinish;
  if (past && finish && step.matches(past))
    return step.conclude(session.journal.unpack(finish.outputs) as T, "done earlier");

  if (frame.replaying) {
    const isWanted = finish || (past && step.isOrderedAgain(past.start.line));
    throw frame.replaying === "success" || isWanted ? new Outdated() : new NotReached();
  }
  const settled = finish ? await afterChange(step, finish) : isInDoubt(step) ? await recover(step) : reuse(step);
  if (settled) return settled;

  if (past && (finish || past.finish?.status === "failed") && !step.matches(past)) {
    session.progress.notice(`${step.path} runs again: its definition or inputs have changed.`, step);
  }
  try {
    return await attemptUntilSettled(step, (attempt) => tryOnce(step, attempt));
  } catch (error) {
    if (error instanceof Died) return runTask(step);
    throw error;
  }
}

async function tryOnce<T>(step: TaskStep<T>, number: number): Promise<T> {
  const { action, options, session } = step;
  step.start(number);
  assertWithin(step.budgets, session.journal.history);
  if (action.effect !== "none") session.journal.sync();
  try {
    return await (session.host?.attempt?.(step) ?? performAttempt(step));
  } catch (error) {
    if (!(error instanceof StepError)) throw error;
    const { reason, in_doubt } = error.failure;
    if (reason === "crashed" && options.recovery === "manual") throw new Died();
    if ((reason !== "timeout" && !in_doubt) || number > (options.retry ?? 0)) throw error;
    return afterDoubt(step, error);
  }
}

/** Does the work of the step's open attempt in this process. */
export function performAttempt<T>(step: TaskStep<T>): Promise<T> {
  return withDeadline(step.frame.signal, step.options.timeoutMs, (deadline) => {
    const attempt = new OpenAttempt(step, deadline);
    return attempt.around(() => step.action.perform(attempt));
  });
}

/** A step that may have had its effect, as after a timeout, is retried only as an interrupted one would be. */
async function afterDoubt<T>(step: TaskStep<T>, error: StepError): Promise<T> {
  const found = await probe(step);
  if (found && "result" in found) return found.result;
  if (!found && recoveryOf(step) === "retry") throw error;
  throw new StepError(error.failure, { ...error.hints, isInDoubt: true });
}

/** The step has a result, but for other work than it would do now. */
async function afterChange<T>(step: TaskStep<T>, finish: FinishRecord): Promise<Outcome<T> | undefined> {
  const { session, path } = step;
  if (step.isKept) {
    const refuse = (problems: string) => new Refusal(`The result of ${path} cannot be kept: ${problems}.`);
    const outputs = session.journal.unpack(finish.outputs);
    const value = await step.scope.conform<T>(outputs, finish.error ? undefined : step.action.validate, refuse);
    const { status, reason, error, tolerated } = finish;
    step.start(step.past?.start.attempt ?? 1);
    step.finish({ status, reason, error, tolerated, outputs: value });
    return step.conclude(value, "kept");
  }
  if (step.options.cache === false) throw changedRefusal(path);
  return undefined;
}
