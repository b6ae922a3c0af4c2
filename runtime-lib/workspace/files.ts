import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../journal/disk.js";

/** Readers see the old content or the new, never half of it. With `durable`, it is on disk when this returns. */
export function replaceFile(file: string, content: string | Buffer, { durable = false } = {}): void {
  mkdirSync(dirname(file), { recursive: true, mode: durable ? OWNER_ONLY_FOLDER : undefined });
  const partial = `${file}.partial`;
  writeFileSync(partial, content, { mode: OWNER_ONLY_FILE, flush: durable });
  renameSync(partial, file);
}
