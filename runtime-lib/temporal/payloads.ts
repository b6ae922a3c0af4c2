import { BLOB, LARGEST_INLINE, Payloads } from "../journal/payloads.js";
import type { JournalRecord, Packed } from "../journal/records.js";
import { field, mapStrings } from "../values.js";
import { ReferencedSecrets } from "./references.js";

/** The fields of a record that may be large. */
const VALUES = ["inputs", "outputs", "value", "text"];

/** Packs values for the workflow. It has to read them, so large ones stay in place until the journal is saved. */
export class WorkflowPayloads extends Payloads {
  override pack(value: unknown): Packed {
    return mapStrings(value, this.hide, this.hide, this.hideNumber);
  }

  resolve = (text: string): string => this.restore(text);

  /** A record of the journal's file, for the workflow. */
  inlined(record: JournalRecord): JournalRecord {
    const inline = (value: unknown): unknown =>
      mapStrings(value, (text) => {
        const blob = BLOB.exec(text)?.[1];
        return blob === undefined ? text : inline(this.blobs.load(blob));
      });
    return inline(record) as JournalRecord;
  }

  /** A record of the workflow's, for the journal's file. */
  spilled(record: JournalRecord): JournalRecord {
    const spill = (value: unknown) => {
      const slim = mapStrings(value, (text) => (text.length > LARGEST_INLINE ? this.store(text) : text), String);
      return JSON.stringify(slim).length > LARGEST_INLINE ? this.store(slim) : slim;
    };
    const values = VALUES.filter((name) => field(record, name) !== undefined);
    return { ...record, ...Object.fromEntries(values.map((name) => [name, spill(field(record, name))])) };
  }
}

/** Unpacks a secret as `<secret NAME>`. */
export const withoutSecrets = (folder: string) => new WorkflowPayloads(folder, new ReferencedSecrets());
