import { untilAborted } from "../engine/deadline.js";
import type { Outcome } from "../engine/outcome.js";
import type { Step } from "../engine/step.js";
import { ABORTED, messageOf, StepError } from "../errors.js";
import type { RunContext } from "./context.js";
import type { Hooks, StepInfo } from "./types.js";

/** Calls a module's hooks for the steps of one run. */
export class HookCaller {
  /** The program does not wait at a step that it skips, so `afterStep` hears of these when it next does. */
  readonly skipped: string[] = [];

  constructor(
    private readonly hooks: Hooks,
    private readonly context: RunContext,
  ) {}

  /** Makes the step's attempts between the hooks, if `beforeStep` lets it. */
  async around<T>(step: Step<T>, attempts: () => Promise<Outcome<T>>): Promise<Outcome<T>> {
    const { path, frame } = step;
    const info = this.context.stepAt(path);
    if (!info) return attempts();
    await this.reportSkipped(frame.signal);
    const objection = this.hooks.beforeStep && (await this.objectionTo(step, info));
    if (objection) {
      step.start(1);
      return step.fail(objection);
    }
    const outcome = await attempts();
    await this.reportSkipped(frame.signal);
    await this.report(path, frame.signal, outcome.value);
    return outcome;
  }

  async reportSkipped(signal: AbortSignal): Promise<void> {
    for (const path of this.skipped.splice(0)) await this.report(path, signal);
  }

  /** The step has ended and is on record, so a hook can no longer fail it. */
  private async report(path: string, signal: AbortSignal, value?: unknown): Promise<void> {
    const { hooks, context } = this;
    const [info, stepRun] = [context.stepAt(path), context.stepRun(path)];
    if (!info || !stepRun) return;
    const tell = async (name: keyof Hooks, call: () => unknown) => {
      try {
        await untilAborted(signal, call);
      } catch (error) {
        if (!signal.aborted) context.session.progress.notice(`${name} failed for ${path}: ${messageOf(error)}`);
      }
    };
    const { error, attempts } = stepRun;
    if (error && hooks.onStepError)
      await tell("onStepError", () => hooks.onStepError?.({ ...context.of(info), error, attempts }));
    if (!hooks.afterStep) return;
    // The journal does not keep a group's result.
    stepRun.outputs ??= structuredClone(value) ?? null;
    await tell("afterStep", () => hooks.afterStep?.({ ...context.of(info), stepRun }));
  }

  private async objectionTo<T>({ frame: { signal }, action }: Step<T>, info: StepInfo) {
    const stop = (name: string, message: string) =>
      new StepError({ name, message, reason: "verification_failed", permanent: true });
    try {
      const input = structuredClone(action.inputs);
      const verdict = await untilAborted(signal, () => this.hooks.beforeStep?.({ ...this.context.of(info), input }));
      return verdict?.abort ? stop(ABORTED, verdict.reason ?? "beforeStep aborted the run.") : undefined;
    } catch (error) {
      signal.throwIfAborted();
      return stop("HookError", `beforeStep failed: ${messageOf(error)}`);
    }
  }
}
