import type { Check, Probe } from "../engine/action.js";
import { type Command, describeExit, runCommand } from "../processes/command.js";

export function commandPasses(command: Command, source: string): Check {
  return async ({ attempt, place }) => {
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
