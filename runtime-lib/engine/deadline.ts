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

/** Gives `work` a signal that aborts with `parent`, or when the time is up. */
export async function withDeadline<T>(
  parent: AbortSignal,
  timeoutMs: number | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  if (timeoutMs === undefined) return work(parent);
  const controller = sharedController();
  const follow = () => controller.abort(parent.reason);
  if (parent.aborted) follow();
  parent.addEventListener("abort", follow);
  const timer = setTimeout(() => controller.abort(timeoutError(timeoutMs)), timeoutMs);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    parent.removeEventListener("abort", follow);
  }
}
