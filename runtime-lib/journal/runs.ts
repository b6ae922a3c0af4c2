// The runs folder: one folder a run, named by the run's ID.
import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { RunOptions } from "../api.js";
import { Refusal } from "../errors.js";
import { didYouMean } from "../nearest.js";
import { History } from "./history.js";
import { decodeJournal, decodeLine } from "./lines.js";

export const DEFAULT_RUNS_FOLDER = ".wfc/runs";
/** Not a literal: V8 would work out its Unicode classes while it reads the script, and most runs are given no ID. */
const RUN_ID = String.raw`^[\p{L}\p{N}_][\p{L}\p{N}_.@+=:-]{0,99}$`;
const isRunId = (id: string) => new RegExp(RUN_ID, "u").test(id);
/** Larger inputs are stored beside the journal, so its first line always fits in this. */
const HEADER_BYTES = 64 * 1024;

export const JOURNAL_NAME = "journal.jsonl";
export const journalFile = (runFolder: string) => join(runFolder, JOURNAL_NAME);

/** The run that the options mean, which need not exist unless they say to resume it. */
export function locateRun(workflow: string, { resume, runId, runsDir = DEFAULT_RUNS_FOLDER }: RunOptions) {
  if (resume === undefined) {
    const id = runId ?? newRunId();
    return { id, folder: runId === undefined ? resolve(runsDir, id) : runFolder(runsDir, id) };
  }
  if (runId !== undefined && resume !== true && resume !== runId) {
    throw new Refusal("--resume and --run-id name different runs.");
  }
  const id = resume === true ? (runId ?? latestUnfinishedRun(runsDir, workflow)) : resume;
  return { id, folder: existingRunFolder(runsDir, id) };
}

function newRunId(): string {
  return `run_${new Date().toISOString().replace(/\D/g, "").slice(0, 14)}_${randomWord()}`;
}

export function randomWord(): string {
  return Math.random().toString(36).slice(2, 8).padEnd(6, "0");
}

function runFolder(runsFolder: string, id: string): string {
  if (isRunId(id)) return resolve(runsFolder, id);
  throw new Refusal(`${JSON.stringify(id)} cannot be a run ID. Use up to 100 letters, digits, "_", "-" and ".".`);
}

export function existingRunFolder(runsFolder: string, id: string): string {
  const folder = runFolder(runsFolder, id);
  if (existsSync(journalFile(folder))) return folder;
  throw new Refusal(`There is no run ${id} in ${runsFolder}.${didYouMean(id, runIds(runsFolder))}`);
}

export function runIds(runsFolder: string): string[] {
  // The slash makes a file in the folder's place count as no folder.
  if (!existsSync(`${runsFolder}/`)) return [];
  return readdirSync(runsFolder).filter((id) => isRunId(id) && existsSync(journalFile(join(runsFolder, id))));
}

/** Reads a run without taking it. */
export function readHistory(folder: string): History {
  const history = new History();
  decodeJournal(readFileSync(journalFile(folder)), journalFile(folder), history.apply);
  return history;
}

export const hasRuns = (workflow: string, { runsDir = DEFAULT_RUNS_FOLDER }: RunOptions): boolean =>
  runsOf(runsDir, workflow).length > 0;

/** The run that `--resume` means when it names none. */
function latestUnfinishedRun(runsFolder: string, workflow: string): string {
  const [latest, ...older] = runsOf(runsFolder, workflow);
  if (latest === undefined) throw new Refusal(`There is no run of ${workflow} in ${runsFolder} to resume.`);
  const isUnfinished = (id: string) => !hasSucceeded(join(runsFolder, id));
  if (isUnfinished(latest)) return latest;
  const unfinished = older.filter(isUnfinished).map((id) => `\n  --resume ${id}`);
  const advice = unfinished.length > 0 ? `Older runs are unfinished:${unfinished.join("")}` : "No run is unfinished.";
  throw new Refusal(`The latest run, ${latest}, has already finished. ${advice}`);
}

function hasSucceeded(folder: string): boolean {
  try {
    // The run is about to be read for its resume, and decoding it twice would be a fifth of a long one.
    const mayHave = readFileSync(journalFile(folder)).includes('{"type":"end","status":"success"');
    return mayHave && readHistory(folder).end?.status === "success";
  } catch {
    return false; // Resuming it says what is wrong.
  }
}

/** Newest first. A run with a damaged first line may be this workflow's, so it is not passed over in silence. */
function runsOf(runsFolder: string, workflow: string): string[] {
  const buffer = Buffer.allocUnsafe(HEADER_BYTES);
  const runs = runIds(runsFolder).flatMap((id) => {
    const file = journalFile(join(runsFolder, id));
    const descriptor = openSync(file, "r");
    const head = buffer.subarray(0, readSync(descriptor, buffer));
    closeSync(descriptor);
    if (!head.includes("\n")) return [];
    const header = decodeLine(head.toString("utf8", 0, head.indexOf("\n")).trimEnd(), 1);
    if (header?.type !== "run") return [{ id, at: statSync(file).mtimeMs }];
    return header.workflow === workflow ? [{ id, at: header.at }] : [];
  });
  return runs.sort((a, b) => b.at - a.at).map((run) => run.id);
}
