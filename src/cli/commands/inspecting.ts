import { Option } from "commander";
import { DEFAULT_RUNS_FOLDER } from "../../../runtime-lib/journal/runs.js";
import type { GraphOptions } from "../graph.js";
import type { InspectOptions } from "../inspect-run.js";
import { type Declare, runtimeOption } from "./declare.js";

const runsDirOption = () => new Option("--runs-dir <dir>", "where runs are kept").default(DEFAULT_RUNS_FOLDER);

export const inspecting: Declare = (wfc, finish) => {
  wfc
    .command("graph")
    .description("draw a workflow as a Mermaid flowchart")
    .argument("<file>", "the workflow")
    .option("-o, --output <file>", "where to write it; a .md file gets a fence (default: stdout)")
    .option("--full", "draw every step, even if that is more than Mermaid renders by default")
    .addOption(runtimeOption())
    .action(async (file: string, options: GraphOptions) =>
      finish(await (await import("../graph.js")).graph(file, options)),
    );

  wfc
    .command("inspect-run")
    .description("show what a run did, as a table, as JSON or as a web page")
    .argument("[id]", "the run (default: the latest)")
    .option("--step <path>", "show one step, with each attempt's inputs, outputs and error")
    .addOption(
      new Option("--format <format>", "default: table on a terminal, html for -o FILE.html, otherwise json").choices([
        "table",
        "json",
        "html",
      ]),
    )
    .option("-o, --output <file>", "where to write it (default: stdout)")
    .addOption(runsDirOption())
    .action(async (id: string | undefined, options: InspectOptions) =>
      finish(await (await import("../inspect-run.js")).inspectRun(id, options)),
    );

  const runs = wfc
    .command("runs")
    .description("list runs, and what each waits for")
    .addOption(runsDirOption())
    .option("--json", "print JSON")
    .action(async () => finish((await import("../runs.js")).listRuns(runs.opts())));
  const prune = runs
    .command("prune")
    .description("remove old runs that succeeded, and old assemblies")
    .option("--older-than <duration>", "how long ago they must have ended", "30d")
    .option("--dry-run", "only list them")
    .configureHelp({ showGlobalOptions: true })
    .action(async () => finish(await (await import("../runs-prune.js")).pruneRuns(prune.optsWithGlobals())));
};
