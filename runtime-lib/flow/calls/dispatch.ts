import { Scope } from "../../engine/scope.js";
import type { Call } from "../call.js";
import { FlowError } from "../failures.js";
import type { DispatchResult } from "../types.js";
import type { Verdict } from "./done.js";

export function dispatchCall(
  name: string,
  given: unknown,
  runChild: (scope: Scope, input: unknown) => Promise<Verdict>,
): Call<DispatchResult, DispatchResult> {
  // The journal and the child each get a copy, which nobody else can change.
  const json = JSON.stringify(given === undefined ? {} : given);
  return {
    action: {
      kind: "call",
      inputs: { name, input: JSON.parse(json) },
      async enter({ session, frame, position }) {
        const scope = new Scope(session, frame, { ...position, prefix: `${frame.path}--` });
        const { completionReason, ...detail } = await runChild(scope, JSON.parse(json));
        if (completionReason === "success") return { name, completionReason, ...detail };
        const why = detail.completionDetail ? `: ${detail.completionDetail}` : ".";
        throw new FlowError("step_failed", `${name} ended with ${completionReason}${why}`, {
          reason: "verification_failed",
        });
      },
    },
    value: (result) => result,
  };
}
