// What a flow imports as "@relayflows/surface".
// It only describes the flow: `load.ts` checks it, and `Execution` runs it.
import type { FlowBody, FlowHandle, FlowHeader } from "./types.js";

export type { Reason as CompletionReason } from "../api.js";
export type * from "./types.js";

export const RUN_COMPLETION_REASONS = ["success", "step_failed", "canceled", "budget_exceeded"] as const;

export const COMPLETION_REASONS = [
  "success",
  "verification_failed",
  "retries_exhausted",
  "lease_expired",
  "crashed",
  "timeout",
  "worker_error",
  "budget_exceeded",
  "canceled",
] as const;

export function flow<Input = unknown>(name: string, body: FlowBody<Input>): FlowHandle;
export function flow<Input = unknown>(name: string, header: FlowHeader, body: FlowBody<Input>): FlowHandle;
export function flow(name: string, ...rest: unknown[]): FlowHandle {
  const [header, body] = typeof rest[0] === "function" ? [{}, rest[0]] : rest;
  const handle = { name, header, body, on: () => ({ ...handle, hasTriggers: true }) };
  return handle;
}
