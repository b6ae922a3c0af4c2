// The one retry policy. SDKs are told never to retry by themselves.
import { Halt, StepError } from "../errors.js";
import { LONGEST_TIMER_MS } from "../time.js";
import type { Outcome } from "./outcome.js";
import type { Step } from "./step.js";

const TRANSIENT_DELAY_MS = 500;
const LONGEST_TRANSIENT_DELAY_MS = 30_000;
/** Doubling stops at this many times the first delay: a minute, for 100 ms. */
const MOST_BACKOFF = 600;
/** A service that asks for a longer wait is out of quota, not busy. */
const LONGEST_RETRY_AFTER_MS = 10 * 60_000;

/** Makes attempts until one succeeds or the step's policy allows no more. `tryOnce` records the start. */
export function attemptUntilSettled<T>(step: Step<T>, tryOnce: (attempt: number) => Promise<T>): Promise<Outcome<T>> {
  const attempts = () => makeAttempts(step, tryOnce);
  return step.session.facilities.find(({ around }) => around)?.around?.(step, attempts) ?? attempts();
}

async function makeAttempts<T>(step: Step<T>, tryOnce: (attempt: number) => Promise<T>): Promise<Outcome<T>> {
  const { signal } = step.frame;
  let { attempt, retryAt } = resumePoint(step);
  step.session.progress.began(step);
  try {
    for (; ; attempt++) {
      if (retryAt) await sleepUntil(retryAt, signal);
      let error: StepError;
      try {
        return step.succeed(await tryOnce(attempt));
      } catch (thrown) {
        if (signal.aborted) interrupt(step);
        if (thrown instanceof Halt) throw thrown;
        error = StepError.from(thrown);
      }
      const delay = delayAfter(step, attempt, error);
      if (delay === undefined) return giveUp(step, attempt, error);
      retryAt = Date.now() + delay;
      const failure = step.redacted(error.failure);
      const outputs = step.action.kind === "llm" ? error.hints.output : undefined;
      step.finish({ status: "retrying", reason: failure.reason, error: failure, outputs, retry_at: retryAt });
      step.session.progress.retrying(step, failure, attempt, delay);
    }
  } finally {
    step.session.progress.left(step);
  }
}

/** An interruption uses up no attempt, and a wait that a service asked for outlasts the process. */
function resumePoint<T>(step: Step<T>): { attempt: number; retryAt?: number } {
  const { past } = step;
  const { status, line = 0, retry_at: retryAt } = past?.finish ?? {};
  // A group's retry waits as the step's own would have. A person who resumes has made their own choice.
  if (status === "failed") return { attempt: 1, retryAt: line > step.session.openedAt ? retryAt : undefined };
  if (!past || status === "success" || !step.matches(past)) return { attempt: 1 };
  if (status === "retrying") return { attempt: past.start.attempt + 1, retryAt };
  return { attempt: past.start.attempt };
}

/** The run, or a group around the step, was stopped. A group stays open, to go on where it was. */
function interrupt<T>(step: Step<T>): never {
  if ("perform" in step.action && !step.past?.finish) step.finish({ status: "interrupted", reason: "canceled" });
  throw step.frame.signal.reason;
}

/** How long to wait before the next attempt, if there is to be one. */
function delayAfter<T>({ options }: Step<T>, attempt: number, { failure, hints }: StepError): number | undefined {
  const { retry = 0, retryDelayMs, backoff } = options;
  if (attempt > retry || failure.permanent || hints.isInDoubt) return undefined;
  if (options.retryOn && !options.retryOn.includes(failure.reason)) return undefined;
  if ((hints.retryAfterMs ?? 0) > LONGEST_RETRY_AFTER_MS) return undefined;
  const doubling = Math.min(2 ** (attempt - 1), MOST_BACKOFF);
  if (retryDelayMs !== undefined)
    return Math.max(retryDelayMs * (backoff ? doubling : attempt), hints.retryAfterMs ?? 0);
  if (!hints.transient) return 0;
  return hints.retryAfterMs ?? Math.min(TRANSIENT_DELAY_MS * doubling, LONGEST_TRANSIENT_DELAY_MS);
}

/** Only an outage that outlasts all attempts has exhausted the retries. A missed check keeps its own reason. */
function giveUp<T>(step: Step<T>, attempt: number, { failure, hints }: StepError): Outcome<T> {
  const reason = hints.transient && attempt > 1 ? "retries_exhausted" : failure.reason;
  const retryAt = hints.retryAfterMs && Date.now() + Math.min(hints.retryAfterMs, LONGEST_RETRY_AFTER_MS);
  return step.fail(new StepError({ ...failure, reason }, hints), retryAt || undefined);
}

/** With the global timers, which are the durable ones on Temporal. */
async function sleepUntil(time: number, signal: AbortSignal): Promise<void> {
  while (Date.now() < time && !signal.aborted) {
    await new Promise<void>((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      const timer = setTimeout(wake, Math.min(time - Date.now(), LONGEST_TIMER_MS));
      signal.addEventListener("abort", wake);
    });
  }
  signal.throwIfAborted();
}
