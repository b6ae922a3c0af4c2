import type { Outcome } from "../engine/outcome.js";
import type { Step } from "../engine/step.js";
import { ABORTED, messageOf, StepError } from "../errors.js";
import type { RunContext } from "./context.js";
import { untilAborted } from "./foreign-tools.js";
import type { Hooks, StepInfo } from "./types.js";

/** Makes the step's attempts between the hooks, if `beforeStep` lets it. */
export async function withHooks<T>(
  hooks: Hooks,
  context: RunContext,
  step: Step<T>,
  attempts: () => Promise<Outcome<T>>,
): Promise<Outcome<T>> {
  const { path, session, frame } = step;
  const info = context.stepAt(path);
  if (!info) return attempts();
  const objection = hooks.beforeStep && (await objectionTo(step, info, hooks, context));
  if (objection) {
    step.start(1);
    return step.fail(objection);
  }
  const outcome = await attempts();

  const stepRun = context.stepRun(path);
  if (!stepRun) return outcome;
  // The step has ended and is on record, so a hook can no longer fail it.
  const tell = async (name: keyof Hooks, call: () => unknown) => {
    try {
      await untilAborted(frame.signal, call);
    } catch (error) {
      if (!frame.signal.aborted) session.progress.notice(`${name} failed for ${path}: ${messageOf(error)}`);
    }
  };
  const { error, attempts: count } = stepRun;
  if (error && hooks.onStepError)
    await tell("onStepError", () => hooks.onStepError?.({ ...context.of(info), error, attempts: count }));
  if (hooks.afterStep) {
    // The journal does not keep a group's result.
    stepRun.outputs ??= structuredClone(outcome.value) ?? null;
    await tell("afterStep", () => hooks.afterStep?.({ ...context.of(info), stepRun }));
  }
  return outcome;
}

async function objectionTo<T>(step: Step<T>, info: StepInfo, hooks: Hooks, context: RunContext) {
  const { signal } = step.frame;
  const stop = (name: string, message: string) =>
    new StepError({ name, message, reason: "verification_failed", permanent: true });
  try {
    const input = structuredClone(step.action.inputs);
    const verdict = await untilAborted(signal, () => hooks.beforeStep?.({ ...context.of(info), input }));
    return verdict?.abort ? stop(ABORTED, verdict.reason ?? "beforeStep aborted the run.") : undefined;
  } catch (error) {
    signal.throwIfAborted();
    return stop("HookError", `beforeStep failed: ${messageOf(error)}`);
  }
}
