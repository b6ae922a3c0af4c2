import { History } from "../journal/history.js";
import type { RunJournal } from "../journal/journal.js";
import type { Payloads } from "../journal/payloads.js";
import type { JournalRecord, Packed } from "../journal/records.js";

const AS_THEY_ARE = { pack: (value: unknown) => value, unpack: (packed: Packed) => packed };

/** A journal that Temporal keeps safe: the workflow's by replay, and an attempt's as part of its result. */
export class MemoryJournal implements RunJournal {
  readonly history = new History();
  readonly records: JournalRecord[] = [];
  isTouched = false;

  constructor(
    readonly folder: string,
    private readonly payloads: Pick<Payloads, "pack" | "unpack"> = AS_THEY_ARE,
  ) {}

  append(record: JournalRecord): void {
    this.records.push(record);
    // The history numbers the records that it is given.
    this.history.apply({ ...record });
  }

  appendAll(records: JournalRecord[]): this {
    for (const record of records) this.append(record);
    return this;
  }

  pack(value: unknown): Packed {
    return this.payloads.pack(value);
  }

  unpack(packed: Packed): unknown {
    return this.payloads.unpack(packed);
  }

  flush(): void {}

  sync(): void {}
}
