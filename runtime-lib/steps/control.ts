// Steps that only steer the run.
import type { Group, Task } from "../engine/action.js";
import type { Scope } from "../engine/scope.js";
import { StepError, verificationError } from "../errors.js";

export function choose<Target extends string>(
  matched: boolean,
  then: Target,
  otherwise: Target,
): Task<{ matched: boolean; target: Target }> {
  const value = { matched, target: matched ? then : otherwise };
  return { kind: "branch", effect: "none", inputs: value, perform: () => ({ value }) };
}

export function fail(message: string, { data, exitCode }: { data?: unknown; exitCode?: number } = {}): Task<never> {
  return {
    kind: "fail",
    effect: "none",
    inputs: { message, data },
    perform() {
      throw new StepError({ name: "FailStep", message, reason: "verification_failed", data, exit_code: exitCode });
    },
  };
}

/** The program's own `for` loop, or its steps for one item of a fan-out, as a step. */
export function group<T>(kind: "loop" | "sequence", enter: (scope: Scope) => Promise<T>): Group<T> {
  return { kind, inputs: null, enter };
}

export function outOfRounds(max: number): StepError {
  return verificationError(`The loop is not done after ${max} rounds. Raise \`max\`, or set \`on_max: continue\`.`);
}
