import { existsSync } from "node:fs";
import { Option } from "commander";
import { shellQuote } from "../../../runtime-lib/shell-quote.js";
import { FORMAT_NAMES } from "../../frontends/writers.js";
import { UsageError } from "../../support/usage-error.js";
import type { InitOptions } from "../init.js";
import { type Declare, runtimeOption } from "./declare.js";

export const starting: Declare = (wfc, finish) => {
  const alias = (flags: string) => new Option(flags).hideHelp();
  wfc
    .command("init")
    .description("write a first workflow that suits this project")
    .option("--describe <text>", "have a model draft it from these words")
    .option("--template <id>", "the template to start from (default: the one that suits best)")
    .option("--list", "list the templates, the best for this project first")
    .option("--context <hint>", "what it is for, to choose and word the template by")
    .option("--name <name>", "the workflow's name")
    .addOption(
      new Option("--format <format>", "its format (default: by --output, else Markdown)").choices(FORMAT_NAMES),
    )
    .option("-o, --output <file>", "where to write it (default: the format's usual place)")
    .option("--force", "replace that file if it exists")
    .option("--provider <name>", "the model's provider (default: one whose key is set)")
    .option("--model <name>", "the model")
    .addOption(runtimeOption())
    .option("--no-polish", "leave the template's wording as it is, and ask no model")
    .option("--no-local-llm", "has no effect: wfc never downloads a model")
    .addOption(alias("--to <format>").choices(FORMAT_NAMES))
    .addOption(alias("--out <file>"))
    .action(async ({ to, out, ...options }: InitOptions & { to?: InitOptions["format"]; out?: string }) =>
      finish(await (await import("../init.js")).init({ format: to, output: out, ...options })),
    );

  // Before `build` can refuse the flags that go with a description.
  wfc.hook("preSubcommand", ({ args: [command, first = "", ...rest] }) => {
    if (command !== "build" || !isDescription(first)) return;
    const instead = ["wfc", "init", "--describe", first, ...rest].map(shellQuote).join(" ");
    throw new UsageError(
      `\`wfc build\` compiles a workflow's file. To have one drafted from a description:\n  ${instead}`,
    );
  });
};

/** A path may have spaces too, but hardly as many, and it has a slash or an extension. */
function isDescription(argument: string): boolean {
  const words = argument.trim().split(/\s+/).length;
  return words > (/\/|\.\w+$/.test(argument) ? 2 : 1) && !argument.startsWith("-") && !existsSync(argument);
}
