import { messageOf } from "../../errors.js";
import type { ResultFiles, ResultOf } from "../protocol.js";

type Reading = ResultOf<"readFile">;

/** The program reads and writes files in the middle of an expression, where it cannot wait for an activity. */
export class Files {
  /** For the step that is being described. `undefined` is a file that it has asked for and not got yet. */
  private readings = new Map<string, Reading | undefined>();
  private unwritten = new Map<string, string>();
  private writing: Promise<unknown> | undefined;

  constructor(
    private readonly fetch: (name: string) => Promise<Reading>,
    private readonly store: (files: ResultFiles) => Promise<unknown>,
  ) {}

  read(name: string): string {
    const reading = this.readings.get(name);
    if (!reading) this.readings.set(name, undefined);
    if (reading && "text" in reading) return reading.text;
    throw new Error(reading?.problem);
  }

  /** Calls `describe` until it has all the files that it asks for. Gives its last result, or its error. */
  async supply<T>(describe: () => T): Promise<T | Error> {
    const readings = new Map<string, Reading | undefined>();
    for (;;) {
      this.readings = readings;
      try {
        return describe();
      } catch (error) {
        const [wanted] = [...readings].find(([, reading]) => !reading) ?? [];
        if (wanted === undefined) return error instanceof Error ? error : new Error(messageOf(error));
        readings.set(wanted, await this.fetch(wanted));
      }
    }
  }

  write(file: string, text: string): void {
    this.unwritten.set(file, text);
  }

  /** Resolves once all files so far are there. */
  flush(): Promise<unknown> | undefined {
    if (this.unwritten.size > 0) this.writing = Promise.all([this.writing, this.store([...this.unwritten])]);
    this.unwritten.clear();
    return this.writing;
  }

  /** For a query, which must leave the workflow as it was: gives the files that `work` would have written. */
  aside<T>(work: () => T): [T, ResultFiles] {
    const pending = this.unwritten;
    this.unwritten = new Map();
    try {
      return [work(), [...this.unwritten]];
    } finally {
      this.unwritten = pending;
    }
  }
}
