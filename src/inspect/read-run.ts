// Reads a run from its folder alone, without taking its lock or needing its secrets.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Failure, Question } from "../../runtime-lib/api.js";
import { Refusal } from "../../runtime-lib/errors.js";
import { History } from "../../runtime-lib/journal/history.js";
import { decodeJournal } from "../../runtime-lib/journal/lines.js";
import { isLocked } from "../../runtime-lib/journal/lock.js";
import type { Packed, Usage } from "../../runtime-lib/journal/records.js";
import { DEFAULT_RUNS_FOLDER, existingRunFolder, journalFile } from "../../runtime-lib/journal/runs.js";
import { shellQuote } from "../../runtime-lib/shell-quote.js";
import { redactedPayloads } from "../support/redacted-payloads.js";
import { Chronicle, type Turn } from "./chronicle.js";
import { type RunState, stateOfRun } from "./status.js";
import { type Body, treeOf } from "./tree.js";

export interface Run extends Body {
  id: string;
  workflow?: string;
  status: RunState;
  startedAt?: number;
  endedAt?: number;
  /** The time for which processes have held it. */
  durationMs: number;
  turns: Turn[];
  inputs: Packed;
  outputs?: Packed;
  error?: Failure;
  waiting: Question[];
  usage: Usage;
  /** The command that continues it, before any answers. Absent if it cannot be continued. */
  resume?: string;
  /** Why the journal could be read only so far. */
  damage?: string;
  /** Otherwise its steps are only those that ran, and its links show only their order. */
  hasOutline: boolean;
  /** Large values stay on disk until they are shown. */
  unpack(packed: Packed): unknown;
}

export function readRun(runsDir: string, id: string): Run {
  const folder = existingRunFolder(runsDir, id);
  const isHeld = isLocked(folder);
  const [history, chronicle] = [new History(), new Chronicle()];
  const damage = refusalOf(() =>
    decodeJournal(readFileSync(journalFile(folder)), journalFile(folder), (record) => {
      history.apply(record);
      chronicle.apply(record);
    }),
  );
  const { header, end } = history;
  const status = damage ? "damaged" : stateOfRun(end, isHeld);
  if (status === "running" && !end) chronicle.goesOn(Date.now());

  const payloads = redactedPayloads(folder);
  const unpack = (packed: Packed) => {
    let value: unknown;
    const loss = refusalOf(() => (value = payloads.unpack(packed)));
    return loss ? `<${loss}>` : value;
  };
  const isElsewhere = resolve(runsDir) !== resolve(DEFAULT_RUNS_FOLDER);
  const command = chronicle.command ?? `node <script>${isElsewhere ? ` --runs-dir ${shellQuote(runsDir)}` : ""}`;
  const waiting = end?.waiting ?? [];
  const canResume = !["success", "running", "damaged"].includes(status);
  return {
    ...treeOf(history, chronicle, unpack),
    id,
    workflow: header?.workflow,
    status,
    startedAt: header?.at,
    endedAt: end?.at,
    durationMs: chronicle.durationMs,
    turns: chronicle.turns,
    inputs: header?.inputs,
    outputs: end?.outputs,
    error: end?.error,
    waiting,
    usage: history.spent(""),
    resume: canResume ? `${command} --resume ${shellQuote(id)}` : undefined,
    damage,
    hasOutline: history.outline !== undefined,
    unpack,
  };
}

/** What a resume would refuse is the very thing that a person may want to look into. */
function refusalOf(read: () => unknown): string | undefined {
  try {
    read();
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}
