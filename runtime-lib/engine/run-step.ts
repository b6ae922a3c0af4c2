import { Halt, JournalError, Stopped } from "../errors.js";
import type { Action, StepOptions, Task } from "./action.js";
import type { Frame } from "./frame.js";
import type { Outcome } from "./outcome.js";
import { runGroup } from "./run-group.js";
import { runTask } from "./run-task.js";
import type { Scope } from "./scope.js";
import { Step } from "./step.js";

/** Steps that never wait would otherwise keep signals, timers and their siblings' output from being handled. */
const LONGEST_TURN_MS = 50;

export const runStep: typeof runNow = (scope, path, describe, own, tolerant) => {
  const run = (described: typeof describe) => runNow(scope, path, described, own, tolerant);
  return scope.session.host?.schedule?.(scope.frame.signal, describe, run) ?? run(describe);
};

async function runNow<T>(
  scope: Scope,
  path: string,
  describe: () => Action<T>,
  own: StepOptions<T>,
  tolerant: boolean,
): Promise<Outcome<T>> {
  const { session, frame } = scope;
  if (Date.now() - session.yieldedAt > LONGEST_TURN_MS) {
    if (session.journal.isTouched) session.journal.flush();
    await new Promise(setImmediate);
    session.yieldedAt = Date.now();
  }
  frame.signal.throwIfAborted();
  const described = describeSafely(describe);
  const work = { action: described, options: withInherited(own, frame, described) };
  const { action, options } = session.host?.adapt?.(path, work) ?? work;
  try {
    return await ("enter" in action
      ? runGroup(new Step(scope, path, action, options, tolerant))
      : runTask(new Step(scope, path, action, options, tolerant)));
  } catch (error) {
    if (error instanceof JournalError) error.step ??= path;
    // A step that blocks the event loop takes Ctrl-C for itself, and its siblings have to hear of it.
    if (error instanceof Stopped) session.controller.abort(error);
    throw error;
  }
}

/** Arguments that cannot be worked out are a failure of their step, to which its policy applies. */
function describeSafely<T>(describe: () => Action<T>): Action<T> {
  try {
    return describe();
  } catch (error) {
    if (error instanceof Halt) throw error;
    const failing: Task<T> = { kind: "invalid", inputs: null, effect: "none", perform: () => Promise.reject(error) };
    return failing;
  }
}

/** A group's `cache=false` guards effects, so it leaves out the steps in it that have none. */
function withInherited<T>(own: StepOptions<T>, { inherited }: Frame, action: Action<T>): StepOptions<T> {
  if (!inherited) return own;
  const isPure = "effect" in action && action.effect === "none";
  return { rerun: inherited.rerun, cache: isPure ? undefined : inherited.cache, ...own };
}
