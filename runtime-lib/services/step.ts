import type { Task } from "../engine/action.js";
import { assertNoMisses, StepError } from "../errors.js";
import { type Tool, tool } from "../steps/tool.js";
import type { Validator } from "../validator.js";
import { inDoubt } from "./trouble.js";

export interface RemoteTool<Input> extends Tool<Input> {
  /** For a tool whose arguments decide whether it writes. */
  effectOf?(args: unknown): Tool<Input>["effect"];
}

/** Calls a service's tool. A write is not made again because its result misses `out` or a check. */
export function serviceCall<Output, Input>(
  remote: RemoteTool<Input>,
  args: NoInfer<Input>,
  validators?: { input?: Validator; output?: Validator },
): Task<Output> {
  const task = tool<Output, Input>({ ...remote, effect: remote.effectOf?.(args) ?? remote.effect }, args, validators);
  if (task.effect === "none") return task;
  return {
    ...task,
    async perform(attempt) {
      let isWritten = false;
      try {
        const product = await task.perform(attempt);
        isWritten = true;
        assertNoMisses(await attempt.missesOf(product), product.value);
        await attempt.accept();
        return { ...product, isVerified: true, isAccepted: true };
      } catch (error) {
        if (!(error instanceof StepError)) throw error;
        throw isWritten || error.failure.reason === "verification_failed" ? inDoubt(error) : error;
      }
    },
  };
}
