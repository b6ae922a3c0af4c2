import type { Command } from "commander";
import type { RunCommandOptions } from "../run.js";
import { type Declare, runtimeOption } from "./declare.js";

export const RECORD_OPTION = ["--record-fixture <file>", "write the run as a fixture for `wfc test`"] as const;

/** A command that hands the flags that it does not know to the workflow's script. */
export function passingFlagsOn(command: Command, [subject, about] = ["<file>", "the workflow"]): Command {
  return command
    .argument(subject, about)
    .argument("[flags...]", "the script's flags, such as --input; with a file, --help lists them")
    .addOption(runtimeOption())
    .helpOption(false)
    .allowUnknownOption()
    .hook("preAction", () => {
      const [first = ""] = command.args;
      if (first === "--help" || first === "-h") command.help();
      if (first.startsWith("-")) command.error(`error: name the workflow first, before ${first}`);
    });
}

export const running: Declare = (wfc, finish) => {
  const declare = (name: string, description: string) =>
    passingFlagsOn(wfc.command(name).description(description)).option(...RECORD_OPTION);
  const run = async (file: string, flags: string[], options: RunCommandOptions) =>
    finish(await (await import("../run.js")).run(file, flags, options));

  declare("run", "build a workflow into a cache, and run it").action(run);
  declare("resume", "continue a workflow's latest run, or the one whose ID follows the file").action(
    (file: string, flags: string[], options: RunCommandOptions) => run(file, ["--resume", ...flags], options),
  );
};
