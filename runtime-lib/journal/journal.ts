import {
  closeSync,
  fdatasyncSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { Halt, JournalError, messageOf, Refusal } from "../errors.js";
import type { Secrets } from "../secrets.js";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER, syncFolder } from "./disk.js";
import { History } from "./history.js";
import { decodeJournal, encodeLine, NEWLINE } from "./lines.js";
import { lockRun } from "./lock.js";
import { Payloads } from "./payloads.js";
import type { JournalRecord, Packed } from "./records.js";
import { JOURNAL_NAME, journalFile } from "./runs.js";

/** What the engine needs of a journal, which need not be a file. */
export type RunJournal = Omit<Journal, "close">;

/**
 * A run's journal, held by this process for writing.
 * Records gather in memory; `flush` makes them survive this process, and `sync` the machine.
 */
export class Journal {
  readonly history = new History();
  /** This process has written to the file. */
  isTouched = false;
  readonly #payloads: Payloads;
  readonly #newSecrets = new Set<string>();
  #pending = "";
  #unsynced = false;
  #isNewFile: boolean;
  /** Where a torn line begins. It is cut off at the first write, so that a refused run stays as it was. */
  #tornAt: number | undefined;
  #broken: JournalError | undefined;

  static async open(folder: string, secrets: Secrets): Promise<Journal> {
    let unlock: (() => void) | undefined;
    try {
      prepareFolder(folder);
      unlock = await lockRun(folder);
      return new Journal(folder, secrets, openSync(journalFile(folder), "a+", OWNER_ONLY_FILE), unlock);
    } catch (error) {
      unlock?.();
      if (error instanceof Halt) throw error;
      throw new Refusal(`Cannot keep a journal in ${folder}: ${messageOf(error)}. Mend that, or pass --runs-dir.`);
    }
  }

  private constructor(
    readonly folder: string,
    secrets: Secrets,
    private readonly descriptor: number,
    private readonly unlock: () => void,
  ) {
    this.#payloads = new Payloads(folder, secrets, (name) => {
      if (!this.history.secrets.has(name)) this.#newSecrets.add(name);
    });
    try {
      const bytes = readFileSync(descriptor);
      const intact = decodeJournal(bytes, journalFile(folder), this.history.apply);
      this.#isNewFile = intact === 0;
      if (intact < bytes.length) this.#tornAt = intact;
      else if (intact > 0 && bytes.at(-1) !== NEWLINE) this.#pending = "\n";
    } catch (error) {
      closeSync(descriptor);
      throw error;
    }
  }

  append(record: JournalRecord): void {
    this.#write(record);
    if (this.#newSecrets.size > 0) this.#write({ type: "secrets", names: [...this.#newSecrets] });
    this.#newSecrets.clear();
  }

  pack(value: unknown): Packed {
    return this.#writing(() => this.#payloads.pack(value));
  }

  unpack(packed: Packed): unknown {
    return this.#payloads.unpack(packed);
  }

  flush(): void {
    this.#writing(() => {
      if (this.#pending === "") return;
      if (this.#tornAt !== undefined) ftruncateSync(this.descriptor, this.#tornAt);
      this.#tornAt = undefined;
      writeFileSync(this.descriptor, this.#pending);
      this.#pending = "";
      this.#unsynced = this.isTouched = true;
    });
  }

  sync(): void {
    this.flush();
    this.#writing(() => {
      if (this.#unsynced) fdatasyncSync(this.descriptor);
      if (this.#isNewFile) for (const folder of [this.folder, dirname(this.folder)]) syncFolder(folder);
      this.#unsynced = this.#isNewFile = false;
    });
  }

  close(): void {
    closeSync(this.descriptor);
    this.unlock();
  }

  #write(record: JournalRecord): void {
    if (this.#broken) throw this.#broken;
    this.#pending += encodeLine(record, this.history.lines + 1);
    this.history.apply(record);
  }

  /** After one failed write the file may end in half a line, and anything written behind that would be damage. */
  #writing<T>(action: () => T): T {
    if (this.#broken) throw this.#broken;
    try {
      return action();
    } catch (error) {
      this.#broken = new JournalError(`Cannot write the journal in ${this.folder}: ${messageOf(error)}.`);
      throw this.#broken;
    }
  }
}

/** `wfc runs prune` deletes run folders whole, so a run must never settle in a folder that holds other things. */
function prepareFolder(folder: string): void {
  const isNew = mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER }) !== undefined;
  const names = isNew ? [] : readdirSync(folder);
  if (!names.includes(JOURNAL_NAME) && names.some((name) => !/^(\.gitignore|lock_.*)$/.test(name))) {
    throw new Refusal(`${folder} exists and is not a run. Choose another --run-id or --runs-dir.`);
  }
  // Archives, such as a CI job's artifacts, often leave hidden files out. A kill may have left this one empty.
  if (names.includes(JOURNAL_NAME) && names.includes(".gitignore")) return;
  writeFileSync(join(folder, ".gitignore"), "*\n", { mode: OWNER_ONLY_FILE });
}
