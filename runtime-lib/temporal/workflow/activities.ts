import { ActivityCancellationType, type ActivityOptions, scheduleActivity, sleep } from "@temporalio/workflow";
import { Refusal } from "../../errors.js";
import type { Activities, CallOf, Reply, ResultOf } from "../protocol.js";

const DEFAULTS: ActivityOptions = {
  // The engine times a step on the worker, so that its wait in the queue does not count. Heartbeats tell of a dead one.
  startToCloseTimeout: "3650 days",
  heartbeatTimeout: "30 seconds",
  cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
  retry: { maximumAttempts: 5 },
};

/** Has a worker of `build` do it. Rejects with a `Refusal`, or with Temporal's own failure. */
export async function callActivity<Name extends keyof Activities>(
  build: string,
  name: Name,
  call: CallOf<Name>,
  options: ActivityOptions,
): Promise<ResultOf<Name>> {
  for (let declined = 0; ; declined++) {
    const reply = await scheduleActivity<Reply<ResultOf<Name>>>(name, [build, call], { ...DEFAULTS, ...options });
    if ("result" in reply) return reply.result;
    if ("refusal" in reply) throw new Refusal(reply.refusal);
    await sleep(Math.min(2 ** declined * 100, 60_000));
  }
}

/** Temporal wraps what went wrong in failures that only say where. */
export function causeOf(error: unknown): unknown {
  return error instanceof Error && error.cause ? causeOf(error.cause) : error;
}
