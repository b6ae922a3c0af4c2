import { setMaxListeners } from "node:events";
import { StepError } from "../errors.js";
import { formatDuration } from "../progress/format.js";

export function timeoutError(timeoutMs: number): StepError {
  const message = `Timed out after ${formatDuration(timeoutMs)}. Raise \`timeout\` if the step needs longer.`;
  return new StepError({ name: "TimeoutError", message, reason: "timeout" });
}

/** A controller whose signal any number of concurrent steps may listen to. */
export function sharedController(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}

export interface Deadline {
  signal: AbortSignal;
  /** Stops the clock while `wait` runs. */
  untimed?<Value>(wait: () => Promise<Value>): Promise<Value>;
}

/** Gives `work` a signal that aborts with `parent`, or when the time is up. */
export async function withDeadline<T>(
  parent: AbortSignal,
  timeoutMs: number | undefined,
  work: (deadline: Deadline) => Promise<T>,
  spentMs = 0,
): Promise<T> {
  if (timeoutMs === undefined) return work({ signal: parent });
  const controller = sharedController();
  const follow = () => controller.abort(parent.reason);
  const expire = () => controller.abort(timeoutError(timeoutMs));
  if (parent.aborted) follow();
  if (spentMs > timeoutMs) expire();
  parent.addEventListener("abort", follow);
  let [timer, dueAt] = [setTimeout(expire, timeoutMs - spentMs), Date.now() + timeoutMs - spentMs];
  const untimed: Deadline["untimed"] = (wait) => {
    const leftMs = dueAt - Date.now();
    clearTimeout(timer);
    return wait().finally(() => {
      [timer, dueAt] = [setTimeout(expire, leftMs), Date.now() + leftMs];
    });
  };
  try {
    return await work({ signal: controller.signal, untimed });
  } finally {
    clearTimeout(timer);
    parent.removeEventListener("abort", follow);
  }
}

/** Stops waiting when `signal` aborts, whether or not `work` heeds it. */
export function untilAborted<T>(signal: AbortSignal, work: () => T | Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const stop = () => reject(signal.reason);
    signal.addEventListener("abort", stop);
    Promise.resolve()
      .then(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", stop));
  });
}
