// What tools from outside wfc have in common, whether a module, an MCP server or Composio has them.
import type { Attempt } from "../engine/action.js";
import { type Deadline, withDeadline } from "../engine/deadline.js";
import { StepError } from "../errors.js";
import { field, isRecord } from "../values.js";

/** How one step uses such a tool. */
export interface ToolUse {
  /** Calling it twice does no harm. Any other call may write, and is never repeated unasked. */
  isRepeatable?: boolean;
  /** Which of an MCP tool's two results the step was checked against. */
  wants?: "structured" | "envelope";
}

export const effectOf = ({ isRepeatable }: ToolUse) => (isRepeatable ? "local" : "remote");

/** As much of an attempt as a call needs. `wfc tools` makes calls without a run. */
export type Caller = Pick<Attempt, "environment" | "signal" | "timeoutMs" | "family" | "adopt" | "log" | "notice">;

/** A tool as `registry/tools/*.json` and `toolRegistry` describe it. */
export interface ToolEntry {
  name: string;
  description?: string;
  inputSchema?: unknown;
  outputSchema?: unknown;
  annotations?: { readOnlyHint?: boolean; idempotentHint?: boolean };
}

export const isHarmlessTwice = (entry: Pick<ToolEntry, "annotations"> | undefined): boolean =>
  entry?.annotations?.readOnlyHint === true || entry?.annotations?.idempotentHint === true;

/** The result of a tool that has no schema for it. */
export interface Envelope {
  content: unknown[];
  isError: boolean;
  raw: unknown;
}

export function envelopeOf(result: unknown): Envelope {
  if (!isRecord(result) || !Array.isArray(result.content)) return { content: [result], isError: false, raw: result };
  return { content: result.content, isError: result.isError === true, raw: field(result, "raw") ?? result };
}

export const toolError = (message: string, { transient = false, permanent = false } = {}): StepError =>
  new StepError(
    { name: "ToolError", message, reason: "worker_error", permanent: permanent || undefined },
    { transient },
  );

/** For a step without a `timeout`, so that a dead server cannot hang the run. */
const DEFAULT_TIMEOUT_MS = 30 * 60_000;

export const withinTime = <T>({ signal, timeoutMs }: Caller, work: (deadline: Deadline) => Promise<T>): Promise<T> =>
  withDeadline(signal, timeoutMs ? undefined : DEFAULT_TIMEOUT_MS, work);
