import { Option } from "commander";
import { TARGETS } from "../../codegen/targets.js";
import { DEFAULT_FORMAT, FORMAT_NAMES } from "../../frontends/writers.js";
import type { BuildOptions } from "../build.js";
import type { CheckOptions } from "../check.js";
import type { ImportOptions } from "../import.js";
import { collect, type Declare, runtimeOption } from "./declare.js";

export const compiling: Declare = (wfc, finish) => {
  wfc
    .command("build")
    .description("compile a workflow into a script")
    .argument("<file>", "the workflow")
    .option(
      "-o, --output <file>",
      "a .mjs script, a .ts program, or what --target writes (default: named after the workflow)",
    )
    .addOption(runtimeOption())
    .addOption(
      new Option("--target <name>", "where it is to run, if not as a plain script").choices(Object.keys(TARGETS)),
    )
    .option("--schedule <cron>", "github-actions: also run at these times, in UTC (repeatable)", collect)
    .option("--secret <name>", "github-actions: also pass this secret to the script (repeatable)", collect)
    .option("--permission <scope=level>", "github-actions: set a permission of the job's token (repeatable)", collect)
    .option("--encrypt <secret>", "github-actions: encrypt the saved run with this secret")
    .option("--no-encrypt", "github-actions: save the run as it is, even in a public repository")
    .option("--dts", "also write the script's type declarations")
    .option("--check", "write nothing, and fail if the output is out of date")
    .action(async (file: string, options: BuildOptions) =>
      finish(await (await import("../build.js")).build(file, options)),
    );

  wfc
    .command("check")
    .alias("validate")
    .description("report every problem in workflows (also: validate)")
    .argument("<paths...>", "workflows, or folders to search for them")
    .addOption(runtimeOption())
    .addOption(new Option("--format <format>", "how to report").choices(["pretty", "json", "github"]).default("pretty"))
    .action(async (paths: string[], options: CheckOptions) =>
      finish(await (await import("../check.js")).check(paths, options)),
    );

  wfc
    .command("import")
    .description("convert a workflow to another format, or a plain skill to one")
    .argument("<file>", "the workflow")
    .addOption(new Option("--to <format>", "the format to write").choices(FORMAT_NAMES).default(DEFAULT_FORMAT))
    .option("-o, --output <file>", "where to write it (default: stdout)")
    .option("--force", "replace the output if it exists")
    .option("--lossy", "leave out what the format cannot say, and note that in the output")
    .action(async (file: string, options: ImportOptions) =>
      finish(await (await import("../import.js")).importFile(file, options)),
    );

  wfc
    .command("explain")
    .description("explain a diagnostic, with a wrong and a right example")
    .argument("[code]", "as in error[code]; without it, all codes are listed")
    .action(async (code: string | undefined) => finish((await import("../explain.js")).explain(code)));
};
