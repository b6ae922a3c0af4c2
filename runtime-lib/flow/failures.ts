import type { Failure } from "../api.js";
import { messageOf, StepError } from "../errors.js";

/** Why a flow's run fails. It is the `name` of the run's error. */
export type FailureKind =
  | "step_failed"
  | "gate_failed"
  | "canceled"
  | "budget_exceeded"
  | "missing_completion"
  | "duplicate_completion"
  | "operation_after_completion"
  | "unsupported_completion"
  | "unawaited_step"
  | "unsettled_derived_work"
  | "unsupported_gate"
  | "human_to_invalid"
  | "cli_unresolved"
  | "model_unknown"
  | "needs_hosted_service"
  | "invalid_spec"
  | "flow_error";

export class FlowError extends StepError {
  constructor(kind: FailureKind, message: string, more?: Partial<Failure>) {
    super({ reason: "worker_error", ...more, name: kind, message: `[${kind}] ${message}` });
  }

  /** Gives a kind to a step's failure, or to whatever the flow's own code threw. */
  static override from(error: unknown): FlowError {
    if (error instanceof FlowError) return error;
    if (!(error instanceof StepError)) return new FlowError("flow_error", `The flow threw: ${messageOf(error)}`);
    const { failure } = error;
    // One that has been through the journal has lost its class, but not its kind.
    if (failure.message.startsWith(`[${failure.name}] `)) return error;
    return new FlowError(
      failure.reason === "budget_exceeded" ? "budget_exceeded" : "step_failed",
      failure.message,
      failure,
    );
  }
}
