import { Command, CommanderError } from "commander";
import { packageVersion } from "../package-root.js";
import { UsageError } from "../support/usage-error.js";
import { compiling } from "./commands/compiling.js";
import { editing } from "./commands/editing.js";
import { inspecting } from "./commands/inspecting.js";
import { running } from "./commands/running.js";
import { serving } from "./commands/serving.js";
import { starting } from "./commands/starting.js";
import { tools } from "./commands/tools.js";
import { trying } from "./commands/trying.js";
import { EXIT, print, tellError } from "./output.js";

/** By their headings in `wfc --help`. */
const COMMANDS = {
  "Write:": [starting, tools, editing],
  "Compile:": [compiling],
  "Try:": [trying],
  "Run:": [running, serving],
  "Inspect:": [inspecting],
};

const FIRST_STEPS = `
Start with \`wfc init\`, or with \`wfc check FILE\` on a workflow that you have.
\`wfc COMMAND --help\` shows a command's options.`;

/** Runs the command line, and gives the exit code. Each command's code is loaded only when it is called. */
export async function main(args: string[]): Promise<number> {
  let exitCode = EXIT.success;
  const finish = (code: number) => {
    exitCode = code;
  };
  const wfc = new Command("wfc")
    .description("Compiles AI workflows into standalone, journaled Node scripts.")
    .exitOverride();
  wfc.option("-V, --version", "show the version").on("option:version", () => {
    print(packageVersion());
    throw new CommanderError(0, "commander.version", "");
  });

  for (const [heading, declarations] of Object.entries(COMMANDS))
    for (const declare of declarations) declare(wfc.commandsGroup(heading), finish);
  // Set last, so that the commands do not inherit these. A `--version` after a command is the workflow's.
  wfc
    .enablePositionalOptions()
    .configureHelp({
      subcommandTerm: (command) => command.name(),
      visibleCommands: ({ commands }) => [...commands],
    })
    .addHelpText("after", FIRST_STEPS);

  try {
    await wfc.parseAsync(args, { from: "user" });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.success : EXIT.usage;
    tellError(error);
    if (process.env.WFC_DEBUG) throw error;
    return error instanceof UsageError ? EXIT.usage : EXIT.failure;
  }
}
