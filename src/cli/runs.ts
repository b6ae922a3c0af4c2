import { existsSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Failure, Question } from "../../runtime-lib/api.js";
import { messageOf, Refusal } from "../../runtime-lib/errors.js";
import { type History, isUnsettled } from "../../runtime-lib/journal/history.js";
import { isLocked, lockRun } from "../../runtime-lib/journal/lock.js";
import type { Usage } from "../../runtime-lib/journal/records.js";
import { journalFile, randomWord, readHistory, runIds } from "../../runtime-lib/journal/runs.js";
import { formatChoices, formatUsage, plural, printable } from "../../runtime-lib/progress/format.js";
import type { RunState } from "../inspect/status.js";
import { alignColumns } from "../support/columns.js";
import { millisecondsOf } from "../support/duration.js";
import { UsageError } from "../support/usage-error.js";
import { EXIT, print, tell } from "./output.js";

/** No run ID begins with a dot. */
const DISCARDED = ".pruned-";

interface RunSummary {
  run_id: string;
  workflow?: string;
  status: RunState;
  started_at: string;
  ended_at?: string;
  waiting: Question[];
  /** The step that failed, is running, or was cut off; for a damaged run, the reason. */
  detail?: string;
  usage?: Usage;
}

async function summarize(runsDir: string, id: string): Promise<RunSummary> {
  const folder = join(runsDir, id);
  const iso = (time: number) => new Date(time).toISOString();
  const touchedAt = statSync(journalFile(folder)).mtimeMs;
  try {
    const history = readHistory(folder);
    const { header, end } = history;
    const status = isLocked(folder) ? "running" : (end?.status ?? "interrupted");
    const hasEnded = status === end?.status;
    return {
      run_id: id,
      workflow: header?.workflow,
      status,
      started_at: iso(header?.at ?? touchedAt),
      ended_at: hasEnded ? iso(end.at) : undefined,
      waiting: (hasEnded && end.waiting) || [],
      detail: hasEnded && status !== "canceled" ? describeFailure(end.error) : lastUnsettled(history),
      usage: history.spent(""),
    };
  } catch (error) {
    return { run_id: id, status: "damaged", started_at: iso(touchedAt), waiting: [], detail: messageOf(error) };
  }
}

const firstLine = (text: string) => text.trim().split("\n")[0];

function describeFailure(error: Failure | undefined): string | undefined {
  return error && [error.step, firstLine(error.message)].filter(Boolean).join(": ");
}

function lastUnsettled({ steps }: History): string | undefined {
  return [...steps.values()].findLast(isUnsettled)?.start.path;
}

async function summarizeAll(runsDir: string): Promise<RunSummary[]> {
  const runs: RunSummary[] = [];
  for (const id of runIds(runsDir)) runs.push(await summarize(runsDir, id));
  return runs.sort((a, b) => (a.started_at < b.started_at ? 1 : -1));
}

export async function listRuns({ runsDir, json }: { runsDir: string; json?: boolean }): Promise<number> {
  const runs = await summarizeAll(runsDir);
  if (json) print(JSON.stringify(runs, null, 2));
  else if (runs.length === 0) tell(`There are no runs in ${runsDir}.`);
  else print(printable(table(runs)));
  return EXIT.success;
}

function table(runs: RunSummary[]): string {
  const cells = (run: RunSummary) => [
    run.run_id,
    run.workflow ?? "",
    run.status,
    run.started_at.slice(0, 16).replace("T", " "),
    run.usage ? formatUsage(run.usage).join(", ") : "",
  ];
  const header = ["RUN", "WORKFLOW", "STATUS", "STARTED (UTC)", "SPENT"];
  const [head, ...lines] = alignColumns([header, ...runs.map(cells)]);
  const notes = ({ waiting, detail }: RunSummary) => [
    ...waiting.map(({ path, prompt, choices }) => `  waits for ${path}: ${firstLine(prompt)}${formatChoices(choices)}`),
    ...(detail ? [`  at ${detail}`] : []),
  ];
  return [head, ...runs.flatMap((run, index) => [lines[index], ...notes(run)])].join("\n");
}

/** Only a run that succeeded is finished: any other can still be resumed. */
export async function pruneRuns({
  runsDir,
  olderThan,
  dryRun,
}: {
  runsDir: string;
  olderThan: string;
  dryRun?: boolean;
}): Promise<number> {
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
