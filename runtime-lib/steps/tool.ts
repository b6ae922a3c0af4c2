import type { Attempt, Task } from "../engine/action.js";
import { argumentError, verificationError } from "../errors.js";
import { conform, type Validator } from "../validator.js";

export interface Tool<Input> {
  name: string;
  effect: Task<unknown>["effect"];
  run(input: Input, attempt: Attempt): unknown;
}

/** Calls a tool. What it takes and gives is in the compiler's catalogue, and arrives here as validators. */
export function tool<Output, Input>(
  { name, effect, run }: Tool<Input>,
  args: NoInfer<Input>,
  validators: { input?: Validator; output?: Validator } = {},
): Task<Output> {
  return {
    kind: "tool",
    effect,
    inputs: args,
    validate: validators.output,
    async perform(attempt) {
      const input = conform<Input>(args, validators.input, (problems) =>
        argumentError(`Bad arguments for ${name}: ${problems}.`),
      );
      const reject = (problems: string) =>
        verificationError(`The result of ${name} does not match \`out\`: ${problems}.`);
      return { value: conform<Output>(await run(input, attempt), validators.output, reject) };
    },
  };
}
