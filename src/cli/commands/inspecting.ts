import { DEFAULT_RUNS_FOLDER } from "../../../runtime-lib/journal/runs.js";
import type { Declare } from "./declare.js";

export const inspecting: Declare = (wfc, finish) => {
  const runs = wfc
    .command("runs")
    .description("list runs, and what each waits for")
    .option("--runs-dir <dir>", "where runs are kept", DEFAULT_RUNS_FOLDER)
    .option("--json", "print JSON")
    .action(async () => finish(await (await import("../runs.js")).listRuns(runs.opts())));
  const prune = runs
    .command("prune")
    .description("remove old runs that succeeded")
    .option("--older-than <duration>", "how long ago they must have ended", "30d")
    .option("--dry-run", "only list them")
    .configureHelp({ showGlobalOptions: true })
    .action(async () => finish(await (await import("../runs.js")).pruneRuns(prune.optsWithGlobals())));
};
