import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../runtime-lib/errors.js";
import { lockRun } from "../../runtime-lib/journal/lock.js";
import { randomWord, readHistory, runIds } from "../../runtime-lib/journal/runs.js";
import { plural } from "../../runtime-lib/progress/format.js";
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

/** Only a run that succeeded is finished: any other can still be resumed. */
export async function pruneRuns({ runsDir, olderThan, dryRun }: PruneOptions): Promise<number> {
  const age = /^\d+$/.test(olderThan) && olderThan !== "0" ? undefined : millisecondsOf(olderThan);
  if (age === undefined)
    throw new UsageError(`--older-than takes a duration with its unit, such as 30d or 12h, but got "${olderThan}".`);
  const isOld = (id: string) => succeededAt(join(runsDir, id)) <= Date.now() - age;
  const runs = runIds(runsDir);
  let removed = 0;
  for (const id of runs.filter(isOld)) {
    if (!dryRun && !(await discard(runsDir, id, isOld))) continue;
    print(id);
    removed++;
  }
  if (!dryRun) removeDiscarded(runsDir);
  tell(`${dryRun ? "Would remove" : "Removed"} ${plural(removed, "run")}, and kept ${runs.length - removed}.`);
  return EXIT.success;
}

function succeededAt(folder: string): number {
  try {
    const { end } = readHistory(folder);
    if (end?.status === "success") return end.at;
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
