import { Halt } from "../errors.js";
import type { FinishRecord } from "../journal/records.js";
import type { Group } from "./action.js";
import { OpenAttempt } from "./attempt.js";
import { attemptUntilSettled } from "./attempts.js";
import { type Deadline, withDeadline } from "./deadline.js";
import { type Frame, NotReached, Outdated } from "./frame.js";
import type { Outcome } from "./outcome.js";
import { Scope } from "./scope.js";
import type { Step } from "./step.js";

type GroupStep<T> = Step<T, Group<T>>;

export async function runGroup<T>(step: GroupStep<T>): Promise<Outcome<T>> {
  const { past, frame } = step;
  const isUnchanged = past !== undefined && step.matches(past);
  const finish = isUnchanged ? step.standingFinish : undefined;
  if (past && finish) {
    const replayed = await replay(step, finish, past.start.line);
    if (replayed) return step.conclude(replayed.value, "done earlier");
    if (frame.replaying) throw new Outdated();
  }
  if (frame.replaying) {
    // The group around this one failed while this one was open. Steps in here may have results all the same.
    if (frame.replaying === "failed" && isUnchanged) await enter(step, { since: past.start.line });
    throw frame.replaying === "failed" && (!past || isUnchanged) ? new NotReached() : new Outdated();
  }

  let openSince = isUnchanged && !past.finish ? Math.max(past.start.line, frame.since) : undefined;
  return attemptUntilSettled(step, (attempt) => {
    const since = openSince ?? step.start(attempt);
    openSince = undefined;
    const absorbsFailure = frame.absorbsFailure || step.tolerant || attempt <= (step.options.retry ?? 0);
    const work = (deadline: Deadline) =>
      new OpenAttempt(step, deadline).around(async () => ({
        value: await enter(step, { since, signal: deadline.signal, absorbsFailure }),
      }));
    return withDeadline(frame.signal, step.options.timeoutMs, work, step.session.host?.timeSpent?.(step));
  });
}

/**
 * Goes through a finished group again, which gives the program the results of the steps in it
 * and finds any that have changed. Gives nothing if the group has to run.
 */
async function replay<T>(step: GroupStep<T>, finish: FinishRecord, since: number): Promise<{ value?: T } | undefined> {
  const failed = finish.status === "failed";
  try {
    const replaying = failed ? "failed" : (step.frame.replaying ?? "success");
    const value = await enter(step, { since, replaying, absorbsFailure: false });
    return failed ? {} : { value };
  } catch (error) {
    if (error instanceof Outdated) return undefined;
    step.frame.signal.throwIfAborted();
    if (error instanceof Halt && !(error instanceof NotReached)) throw error;
    return failed ? {} : undefined;
  }
}

function enter<T>(step: GroupStep<T>, own: Partial<Frame>): Promise<T> {
  const { frame, path, budgets, action, session, scope } = step;
  const counted = frame.counted || action.kind === "each";
  const { cache, rerun } = step.options;
  const inherited = cache === false || rerun ? { cache, rerun } : undefined;
  return action.enter(
    new Scope(
      session,
      { ...frame, parent: frame, path, budgets, latest: 0, counted, inherited, ...own },
      scope.position,
    ),
  );
}
