import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { Refusal } from "../../runtime-lib/errors.js";
import { lockRun } from "../../runtime-lib/journal/lock.js";
import type { EndRecord } from "../../runtime-lib/journal/records.js";
import { DEFAULT_RUNS_FOLDER, randomWord, readHistory, runIds } from "../../runtime-lib/journal/runs.js";
import { plural } from "../../runtime-lib/progress/format.js";
import { ASSEMBLIES_FOLDER } from "../hosts/assemble/folder.js";
import { millisecondsOf } from "../support/duration.js";
import { UsageError } from "../support/usage-error.js";
import { EXIT, print, tell } from "./output.js";

/** No run ID begins with a dot. */
const DISCARDED = ".pruned-";

interface PruneOptions {
  runsDir: string;
  olderThan: string;
  dryRun?: boolean;
}

/** Whether nothing more will come of the run in `folder`, which ended so. */
type IsOver = (end: EndRecord, folder: string) => boolean;

/** Any other run can still be resumed. */
const hasSucceeded: IsOver = ({ status }) => status === "success";

/** These may hold the only copy of a user's file, or of a step's work. */
const IRREPLACEABLE = ["discarded", "worktree", "artifacts/worktree"];

/** An assembly ends by waiting for nobody. */
const isAssembled: IsOver = ({ status, waiting }, folder) =>
  (status === "success" || waiting?.length === 0) && !IRREPLACEABLE.some((name) => existsSync(join(folder, name)));

export async function pruneRuns({ runsDir, olderThan, dryRun }: PruneOptions): Promise<number> {
  const age = /^\d+$/.test(olderThan) && olderThan !== "0" ? undefined : millisecondsOf(olderThan);
  if (age === undefined)
    throw new UsageError(`--older-than takes a duration with its unit, such as 30d or 12h, but got "${olderThan}".`);
  const prune = async (folder: string, isOver: IsOver, noun: string) => {
    const isOld = (id: string) => overAt(join(folder, id), isOver) <= Date.now() - age;
    const runs = runIds(folder);
    let removed = 0;
    for (const id of runs.filter(isOld)) {
      if (!dryRun && !(await discard(folder, id, isOld))) continue;
      print(id);
      removed++;
    }
    if (!dryRun) removeDiscarded(folder);
    tell(`${dryRun ? "Would remove" : "Removed"} ${plural(removed, noun)}, and kept ${runs.length - removed}.`);
  };
  await prune(runsDir, hasSucceeded, "run");
  if (resolve(runsDir) === resolve(DEFAULT_RUNS_FOLDER) && existsSync(ASSEMBLIES_FOLDER))
    await prune(ASSEMBLIES_FOLDER, isAssembled, "assembly run");
  return EXIT.success;
}

function overAt(folder: string, isOver: IsOver): number {
  try {
    const { end } = readHistory(folder);
    if (end && isOver(end, folder)) return end.at;
  } catch {
    // A damaged run may yet be restored.
  }
  return Number.POSITIVE_INFINITY;
}

/** Moves the run aside, so that half a run is never left under its own ID. */
async function discard(runsDir: string, id: string, isOld: (id: string) => boolean): Promise<boolean> {
  const unlock = await lockRun(join(runsDir, id), "").catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
  });
  if (!unlock) return false;
  try {
    // `--rerun` may have taken the run up again since it was listed.
    if (!isOld(id)) return false;
    renameSync(join(runsDir, id), join(runsDir, DISCARDED + randomWord() + id));
    return true;
  } finally {
    unlock();
  }
}

/** Includes what an interrupted prune has left. */
function removeDiscarded(runsDir: string): void {
  for (const name of existsSync(`${runsDir}/`) ? readdirSync(runsDir) : []) {
    if (name.startsWith(DISCARDED)) rmSync(join(runsDir, name), { recursive: true, force: true });
  }
}
