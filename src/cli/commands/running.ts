import { existsSync } from "node:fs";
import type { Command } from "commander";
import { alignColumns } from "../../support/columns.js";
import { asksForHelp, print } from "../output.js";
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
      if (!first.startsWith("-")) return;
      // Only the script knows which flags take a value. If this guess is wrong, it refuses what is left of them.
      const last = command.args.at(-1) ?? "";
      if (!existsSync(last)) command.error(`error: name ${about} first, before ${first}`);
      command.processedArgs = [last, command.args.slice(0, -1)];
    })
    .hook("postAction", () => {
      if (!asksForHelp(command.processedArgs[1])) return;
      const rows = command.options.map(({ flags, description }) => [`  ${flags}`, description]);
      print(["", `Options of ${command.name()}:`, ...alignColumns(rows)].join("\n"));
    });
}

export const running: Declare = (wfc, finish) => {
  const declare = (name: string, description: string) =>
    passingFlagsOn(wfc.command(name).description(description)).option(...RECORD_OPTION);
  const run = async (file: string, flags: string[], options: RunCommandOptions) =>
    finish(await (await import("../run.js")).run(file, flags, options));

  declare("run", "build a workflow into a cache, and run it").action(run);
  declare("resume", "continue a workflow's latest run, or the one whose ID follows").action(
    (file: string, flags: string[], options: RunCommandOptions) => run(file, ["--resume", ...flags], options),
  );
};
