import { Option } from "commander";
import type { CompileOptions } from "../../pipeline/compile.js";
import type { AssembleOptions } from "../assemble.js";
import type { TestOptions } from "../test.js";
import { type Declare, runtimeOption } from "./declare.js";
import { passingFlagsOn } from "./running.js";

export const trying: Declare = (wfc, finish) => {
  passingFlagsOn(wfc.command("dryrun").description("show what each step would do, and do none of it")).action(
    async (file: string, flags: string[], options: CompileOptions) =>
      finish(await (await import("../dryrun.js")).dryrun(file, flags, options)),
  );

  const test = wfc
    .command("test")
    .usage("[options] <file>")
    .description("run a workflow against fixtures, with its effects mocked")
    .argument("[file]", "the workflow")
    .option("--fixture <paths...>", "fixtures, or folders of them (default: NAME*.fixture.json beside the workflow)")
    .option("--allow-commands", "let commands that have no mock run")
    .addOption(runtimeOption())
    .option("--runs-dir <dir>", "keep the runs there, for `wfc inspect-run`")
    .option("--verbose", "show every call in full")
    .option("--json", "print JSON")
    .action(async (named: string | undefined, options: TestOptions) => {
      // `--fixture` takes all that follows it, a workflow at the end too.
      const { fixture = [] } = options;
      const file = named ?? (fixture.length > 1 ? fixture.pop() : undefined);
      if (file === undefined) test.error("error: missing required argument 'file'");
      else finish(await (await import("../test.js")).test(file, options));
    });

  passingFlagsOn(wfc.command("assemble").description("run up to a model or agent step, and write its context"))
    .option("--step <path>", "the step")
    .option("-o, --output <file>", "where to write the context (default: stdout)")
    .addOption(new Option("--format <format>", "how to write it").choices(["markdown", "json"]).default("markdown"))
    .action(async (file: string, flags: string[], options: AssembleOptions) =>
      finish(await (await import("../assemble.js")).assemble(file, flags, options)),
    );
};
