import {
  closeSync,
  existsSync,
  fdatasyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { messageOf, Refusal } from "../errors.js";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER, syncFolder } from "./disk.js";

const SLICE_LENGTH = 1 << 16;

/** Large values, kept beside the journal as JSON files that are named by their content. */
export class Blobs {
  readonly #folder: string;
  /** A step's large result is commonly the next step's input. */
  #latest: { value: unknown; name: string } | undefined;

  /** Writers that share the folder each need a `draft` of their own: the file's name until it is whole. */
  constructor(
    private readonly runFolder: string,
    private readonly draft = "partial",
  ) {
    this.#folder = join(runFolder, "values");
  }

  /** The file is on disk when this returns, so a record may refer to it. */
  store(value: unknown): string {
    if (this.#latest && this.#latest.value === value) return this.#latest.name;
    const name = digest(slicesOfJson(value));
    const file = join(this.#folder, `${name}.json`);
    if (!existsSync(file)) this.#write(file, value);
    this.#latest = { value, name };
    return name;
  }

  load(name: string): unknown {
    if (this.#latest?.name === name) return this.#latest.value;
    const file = join(this.#folder, `${name}.json`);
    try {
      const json = readFileSync(file, "utf8");
      const value: unknown = JSON.parse(json);
      if (digest(slicesOfJson(value)) !== name) throw new Error("its content has changed");
      this.#latest = { value, name };
      return value;
    } catch (error) {
      const cause = error instanceof SyntaxError ? "it is not JSON" : messageOf(error);
      throw new Refusal(`The journal refers to ${file}, which is damaged: ${cause}. Restore it, or start a new run.`);
    }
  }

  #write(file: string, value: unknown): void {
    if (mkdirSync(this.#folder, { recursive: true, mode: OWNER_ONLY_FOLDER })) syncFolder(this.runFolder);
    const partial = join(this.#folder, this.draft);
    const descriptor = openSync(partial, "w", OWNER_ONLY_FILE);
    try {
      for (const slice of slicesOfJson(value)) writeFileSync(descriptor, slice);
      fdatasyncSync(descriptor);
      renameSync(partial, file);
    } finally {
      closeSync(descriptor);
      rmSync(partial, { force: true });
    }
    syncFolder(this.#folder);
  }
}

/** Spells a long string piece by piece, so that no second copy of it is ever in memory. */
function* slicesOfJson(value: unknown): Generator<string> {
  if (typeof value !== "string") return yield JSON.stringify(value);
  yield '"';
  for (let start = 0; start < value.length; start += SLICE_LENGTH) {
    yield JSON.stringify(value.slice(start, start + SLICE_LENGTH)).slice(1, -1);
  }
  yield '"';
}

export function digest(slices: Iterable<string>): string {
  // Loading node:crypto costs a tenth of a script's start, and most runs store nothing large.
  const hash = process.getBuiltinModule("node:crypto").createHash("sha256");
  for (const slice of slices) hash.update(slice);
  return hash.digest("hex").slice(0, 32);
}
