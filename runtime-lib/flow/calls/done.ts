import type { Task } from "../../engine/action.js";
import type { Scope } from "../../engine/scope.js";
import { unmetered } from "../call.js";
import { FlowError } from "../failures.js";
import type { FlowCompletionReason } from "../types.js";

const LONGEST_DETAIL = 2000;

export interface Verdict {
  completionReason: FlowCompletionReason;
  completionDetail?: string;
}

/** Journals the verdict as a flow's last step, which fails if the verdict is a failure. */
export async function complete(scope: Scope, id: string, given: Verdict): Promise<Verdict> {
  const { completionReason: reason, completionDetail } = given;
  const { redact } = scope.session.environment.secrets;
  // Redacted before it is cut, or half a secret could remain.
  const detail = completionDetail && [...redact(completionDetail)].slice(0, LONGEST_DETAIL).join("");
  const task: Task<Verdict> = {
    kind: "complete",
    effect: "none",
    inputs: { reason },
    perform() {
      if (reason === "success" || reason === "declined" || reason === "needs_human")
        return { value: { completionReason: reason, ...(detail && { completionDetail: detail }) } };
      throw new FlowError(reason, detail || `The flow ended with f.done("${reason}").`, {
        reason: reason === "step_failed" ? "verification_failed" : reason,
      });
    },
  };
  return (await unmetered(scope).step(id, () => task)).value;
}
