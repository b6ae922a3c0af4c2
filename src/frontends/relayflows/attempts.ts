// How long a step may take, and what follows an attempt that fails or dies.

import { LONGEST_TIMER_MS } from "../../../runtime-lib/time.js";
import type { AgentAction } from "../../ir/agent.js";
import type { Policy } from "../../ir/workflow.js";
import { toJson } from "../shared/tree.js";
import type { StepType } from "./context.js";
import type { Dialect } from "./dialect.js";
import { BACKOFF, RECOVERY_MODES } from "./keys.js";
import type { StrictFields } from "./strict-fields.js";

type Attempts = Policy & Pick<AgentAction, "restarts">;

export const COMMAND_TIMEOUT_MS = 600_000;
const RECOVERIES = { reset: "reset", inspect: "retry", manual: "manual" } as const;

export function readAttempts(step: StrictFields, type: StepType, dialect: Dialect): Attempts {
  const { key } = dialect;
  const iterations = step.number(key("maxIterations")) ?? 1;
  const transportRetries = (dialect.isCompiled ? readCompiledRetry(step) : step.number("transportRetries")) ?? 1;
  const judged = retrying(iterations - 1, ["verification_failed"]);
  // A resume repeats an interrupted step unasked, which is just what no transport retries rules out.
  const unrepeated = transportRetries === 0 ? "manual" : undefined;
  if (type === "deterministic")
    return { timeoutMs: readCommandTimeout(step, dialect), recovery: unrepeated, ...judged };

  const timeoutMs = step.number(key("timeoutMs"));
  if (iterations > 1) step.exclusive(key("maxIterations"), key("timeoutMs"));
  const mode = step.choice(key("recoveryMode"), RECOVERY_MODES) ?? "reset";
  const recovery = type === "agent" ? RECOVERIES[mode] : undefined;
  if (recovery === "manual" || transportRetries === 0) return { timeoutMs, recovery, ...judged };
  if (iterations === 1) return { timeoutMs, recovery, ...retrying(transportRetries, ["crashed", "timeout"]) };
  // Deaths are counted apart from iterations, so here they are made up for within an attempt.
  return {
    ...judged,
    recovery,
    restarts: { times: transportRetries, delayMs: BACKOFF.initial_backoff_ms, on: "crash" },
  };
}

function retrying(retry: number, retryOn: Policy["retryOn"]): Policy {
  return retry > 0 ? { retry, retryOn, retryDelayMs: BACKOFF.initial_backoff_ms, backoff: "exponential" } : {};
}

function readCommandTimeout(step: StrictFields, { key }: Dialect): number {
  const limits = [step.number(key("timeoutMs")), step.number("lease_ms")];
  const given = limits.filter((limit) => limit !== undefined);
  return given.length > 0 ? Math.min(...given, LONGEST_TIMER_MS) : COMMAND_TIMEOUT_MS;
}

function readCompiledRetry(step: StrictFields): number | undefined {
  const fields = step.nested("retry");
  if (!fields) return undefined;
  for (const [key, fixed] of Object.entries(BACKOFF)) {
    const node = fields.required(key, String(fixed));
    if (toJson(node) !== fixed) fields.reject(key, node, String(fixed), "The back-off cannot be changed.");
  }
  return fields.number("max_transport_retries");
}
