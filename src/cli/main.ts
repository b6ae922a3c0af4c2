import { Command, CommanderError, Option } from "commander";
import { messageOf } from "../../runtime-lib/errors.js";
import { DEFAULT_RUNS_FOLDER } from "../../runtime-lib/journal/runs.js";
import { WRITERS } from "../frontends/writers.js";
import { packageVersion } from "../package-root.js";
import type { BuildOptions } from "./build.js";
import type { CheckOptions } from "./check.js";
import type { ImportOptions } from "./import.js";
import { EXIT, print, tell, UsageError } from "./output.js";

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

  wfc
    .command("build")
    .description("compile a workflow into a script")
    .argument("<file>", "the workflow")
    .option("-o, --output <file>", "a .mjs script, or a .ts program (default: the workflow's name with .mjs)")
    .option("--dts", "also write the script's type declarations")
    .option("--check", "write nothing, and fail if the output is out of date")
    .action(async (file: string, options: BuildOptions) =>
      finish(await (await import("./build.js")).build(file, options)),
    );

  wfc
    .command("check")
    .alias("validate")
    .description("report every problem in workflows, and run nothing")
    .argument("<paths...>", "workflows, or folders to search for them")
    .addOption(new Option("--format <format>", "how to report").choices(["pretty", "json", "github"]).default("pretty"))
    .action(async (paths: string[], options: CheckOptions) =>
      finish(await (await import("./check.js")).check(paths, options)),
    );

  const targets = Object.keys(WRITERS);
  wfc
    .command("import")
    .description("convert a workflow to another format, or make one of a plain Markdown skill")
    .argument("<file>", "the workflow")
    .addOption(new Option("--to <format>", "the format to write").choices(targets).default(targets[0]))
    .option("-o, --output <file>", "where to write it (default: stdout)")
    .option("--force", "replace the output if it exists")
    .option("--lossy", "leave out what the format cannot say, and note that in the output")
    .action(async (file: string, options: ImportOptions) =>
      finish(await (await import("./import.js")).importFile(file, options)),
    );

  wfc
    .command("explain")
    .description("explain a diagnostic, with a wrong and a right example")
    .argument("[code]", "as in error[code]; without it, all codes are listed")
    .action(async (code: string | undefined) => finish((await import("./explain.js")).explain(code)));

  const runs = wfc
    .command("runs")
    .description("list runs, and what each waits for")
    .option("--runs-dir <dir>", "where runs are kept", DEFAULT_RUNS_FOLDER)
    .option("--json", "print JSON")
    .action(async () => finish(await (await import("./runs.js")).listRuns(runs.opts())));
  const prune = runs
    .command("prune")
    .description("remove old runs that succeeded")
    .option("--older-than <duration>", "how long ago they must have ended", "30d")
    .option("--dry-run", "only list them")
    .configureHelp({ showGlobalOptions: true })
    .action(async () => finish(await (await import("./runs.js")).pruneRuns(prune.optsWithGlobals())));

  try {
    await wfc.parseAsync(args, { from: "user" });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.success : EXIT.usage;
    const isExpected = error instanceof UsageError || (error instanceof Error && "syscall" in error);
    tell(
      isExpected
        ? `error: ${messageOf(error)}`
        : `wfc has run into a bug of its own: ${messageOf(error)}\nSet WFC_DEBUG=1 to see where.`,
    );
    if (process.env.WFC_DEBUG) throw error;
    return error instanceof UsageError ? EXIT.usage : EXIT.failure;
  }
}
