import type { Group } from "../engine/action.js";
import { argumentError } from "../errors.js";
import type { Signature, Workflow } from "../workflow.js";

/** Runs another workflow as one step. */
export function call<Inputs, Outputs>(
  callee: Workflow<Inputs, Outputs, Signature>,
  args: Partial<Inputs>,
): Group<Outputs> {
  const { name, validateInputs, budget } = callee.meta;
  const reject = (problems: string) => argumentError(`Bad inputs for ${name}: ${problems}.`);
  return {
    kind: "call",
    inputs: args,
    budget,
    enter: async (scope) => callee.body(scope.inside(), await scope.conform<Inputs>(args, validateInputs, reject)),
  };
}
