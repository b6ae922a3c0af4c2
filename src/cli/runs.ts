import { renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Question, RunStatus } from "../../runtime-lib/api.js";
import { messageOf, Refusal } from "../../runtime-lib/errors.js";
import { isLocked, lockRun } from "../../runtime-lib/journal/lock.js";
import type { Usage } from "../../runtime-lib/journal/records.js";
import { journalFile, readHistory, runIds } from "../../runtime-lib/journal/runs.js";
import { formatUsage, plural, printable } from "../../runtime-lib/progress/format.js";
import { millisecondsOf } from "../duration.js";
import { EXIT, print, tell, UsageError } from "./output.js";

interface RunSummary {
  run_id: string;
  workflow?: string;
  status: RunStatus | "running" | "interrupted" | "damaged";
  started_at: string;
  ended_at?: string;
  waiting: Question[];
  /** The step that failed, or those that were cut off; for a damaged run, the reason. */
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
    const open = [...history.steps]
      .filter(([, step]) => !step.finish || step.finish.status === "interrupted")
      .map(([path]) => path);
    const status = end?.status ?? ((await isLocked(folder)) ? "running" : "interrupted");
    return {
      run_id: id,
      workflow: header?.workflow,
      status,
      started_at: iso(header?.at ?? touchedAt),
      ended_at: end && iso(end.at),
      waiting: status === "halted_on_input" ? history.waiting : [],
      detail: end?.error
        ? [end.error.step, end.error.message.split("\n")[0]].filter(Boolean).join(": ")
        : status === "halted_on_input" || status === "success"
          ? undefined
          : open.at(-1),
      usage: history.spent(""),
    };
  } catch (error) {
    return { run_id: id, status: "damaged", started_at: iso(touchedAt), waiting: [], detail: messageOf(error) };
  }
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
  const widths = runs.map(cells).reduce(
    (widest, row) => widest.map((width, column) => Math.max(width, row[column]?.length ?? 0)),
    header.map(({ length }) => length),
  );
  const line = (row: string[]) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd();
  const notes = ({ waiting, detail }: RunSummary) => [
    ...waiting.map(
      ({ path, prompt, choices }) =>
        `  waits for ${path}: ${prompt.trim().split("\n")[0]}${choices ? ` [${choices.join(" / ")}]` : ""}`,
    ),
    ...(detail ? [`  at ${detail}`] : []),
  ];
  return [line(header), ...runs.flatMap((run) => [line(cells(run)), ...notes(run)])].join("\n");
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
  const isOld = ({ status, ended_at }: RunSummary) =>
    status === "success" && Date.parse(ended_at ?? "") <= Date.now() - age;
  const runs = await summarizeAll(runsDir);
  let removed = 0;
  for (const { run_id: id } of runs.filter(isOld)) {
    if (!dryRun && !(await remove(runsDir, id, isOld))) continue;
    print(id);
    removed++;
  }
  tell(`${dryRun ? "Would remove" : "Removed"} ${plural(removed, "run")}, and kept ${runs.length - removed}.`);
  return EXIT.success;
}

async function remove(runsDir: string, id: string, isOld: (run: RunSummary) => boolean): Promise<boolean> {
  const unlock = await lockRun(join(runsDir, id)).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
  });
  if (!unlock) return false;
  try {
    // `--rerun` may have taken the run up again since it was listed.
    if (!isOld(await summarize(runsDir, id))) return false;
    // Moved first, so that half a run is never left under its own ID.
    const doomed = join(runsDir, `.pruned-${id}`);
    rmSync(doomed, { recursive: true, force: true });
    renameSync(join(runsDir, id), doomed);
    rmSync(doomed, { recursive: true });
    return true;
  } finally {
    unlock();
  }
}
