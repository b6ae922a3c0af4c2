import { statSync } from "node:fs";
import { join } from "node:path";
import type { Failure, Question } from "../../runtime-lib/api.js";
import { messageOf } from "../../runtime-lib/errors.js";
import { type History, isUnsettled } from "../../runtime-lib/journal/history.js";
import { isLocked } from "../../runtime-lib/journal/lock.js";
import type { Usage } from "../../runtime-lib/journal/records.js";
import { journalFile, readHistory, runIds } from "../../runtime-lib/journal/runs.js";
import { formatChoices, formatUsage, printable } from "../../runtime-lib/progress/format.js";
import { type RunState, stateOfRun } from "../inspect/status.js";
import { alignColumns } from "../support/columns.js";
import { EXIT, print, tell } from "./output.js";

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

function summarize(runsDir: string, id: string): RunSummary {
  const folder = join(runsDir, id);
  const iso = (time: number) => new Date(time).toISOString();
  const touchedAt = statSync(journalFile(folder)).mtimeMs;
  try {
    const isHeld = isLocked(folder);
    const history = readHistory(folder);
    const { header, end } = history;
    const status = stateOfRun(end, isHeld);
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

function summarizeAll(runsDir: string): RunSummary[] {
  const runs = runIds(runsDir).map((id) => summarize(runsDir, id));
  return runs.sort((a, b) => (a.started_at < b.started_at ? 1 : -1));
}

export function listRuns({ runsDir, json }: { runsDir: string; json?: boolean }): number {
  const runs = summarizeAll(runsDir);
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
