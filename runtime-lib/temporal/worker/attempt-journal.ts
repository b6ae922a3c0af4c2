import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, JournalError, messageOf } from "../../errors.js";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../../journal/disk.js";
import { decodeJournal, encodeLine } from "../../journal/lines.js";
import type { JournalRecord } from "../../journal/records.js";
import { MemoryJournal } from "../memory-journal.js";
import type { WorkflowPayloads } from "../payloads.js";
import type { Order } from "../protocol.js";

export const ATTEMPTS_FOLDER = "attempts";

/** `line` is that of the attempt's start. */
const fileOf = (folder: string, line: number) => join(folder, ATTEMPTS_FOLDER, `${line}.jsonl`);

/**
 * The journal as one attempt sees it. What it notes and spends must outlast its worker, and a heartbeat may never
 * arrive, so those records go to a file in the shared folder too.
 */
export class AttemptJournal extends MemoryJournal {
  private readonly file: string;
  private filed = 0;

  constructor(folder: string, payloads: WorkflowPayloads, { path, lines, steps, accounts, kept }: Order) {
    super(folder, payloads);
    const { history } = this;
    history.lines = lines;
    for (const past of steps) history.steps.set(past.start.path, { ...past, notes: new Map(past.notes) });
    for (const [account, spent, busyMs] of accounts) {
      history.spending.set(account, spent);
      history.busyMs.set(account, busyMs);
    }
    if (kept !== undefined) history.answers.set(path, kept);
    this.file = fileOf(folder, history.steps.get(path)?.start.line ?? 0);
  }

  /** Gives false if the attempt has been begun before, as it may have been after a reset of the workflow. */
  claim(): boolean {
    mkdirSync(dirname(this.file), { recursive: true, mode: OWNER_ONLY_FOLDER });
    try {
      writeFileSync(this.file, "", { flag: "wx", mode: OWNER_ONLY_FILE });
      return true;
    } catch (error) {
      if (codeOf(error) === "EEXIST") return false;
      throw error;
    }
  }

  override append(record: JournalRecord): void {
    super.append(record);
    // Processes are found by their mark as well.
    if (record.type === "process") return;
    try {
      mkdirSync(dirname(this.file), { recursive: true, mode: OWNER_ONLY_FOLDER });
      appendFileSync(this.file, encodeLine(record, ++this.filed), {
        mode: OWNER_ONLY_FILE,
        flush: record.type === "note",
      });
    } catch (error) {
      throw new JournalError(`Cannot write ${this.file}: ${messageOf(error)}.`);
    }
  }
}

export function recordsOfAttempt(folder: string, line: number): JournalRecord[] {
  const [file, records] = [fileOf(folder, line), [] as JournalRecord[]];
  if (existsSync(file)) decodeJournal(readFileSync(file), file, (record) => records.push(record));
  return records;
}
