import type { Check, Hook, Probe } from "../engine/action.js";
import { StepError } from "../errors.js";
import { type Command, describeExit, runCommand } from "../processes/command.js";

export function commandPasses(command: Command, source: string): Check {
  return async ({ attempt, place }) => {
    if (attempt.isSimulated) return undefined;
    const result = await runCommand(attempt, command, place);
    return result.exit_code === 0 ? undefined : describeExit(attempt, `\`${source}\``, result);
  };
}

/** A step's `done_if`. */
export function probe(command: Command): Probe {
  return async (attempt, place) => {
    const { exit_code, stdout } = await runCommand(attempt, command, place);
    return exit_code === 0 ? stdout : undefined;
  };
}

/** A step's `before` or `after`. Another attempt of the step would not mend it. */
export function hook(when: "before" | "after", command: Command): Hook {
  return async (attempt, place) => {
    const result = await runCommand(attempt, command, { cwd: place?.cwd });
    if (result.exit_code === 0) return;
    const message = describeExit(attempt, `The \`${when}\` command`, result);
    throw new StepError({ name: "HookError", message, reason: "worker_error", permanent: true });
  };
}
