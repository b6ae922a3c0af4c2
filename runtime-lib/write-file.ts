import { closeSync, constants, fstatSync, ftruncateSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "./errors.js";

/** Writes a user's file, and makes the folders above it. */
export function writeFile(path: string, content: string | Buffer, { append = false } = {}): void {
  // ext4 writes a file out at once if it was emptied first, which costs more than the journal's own sync.
  const open = () => openSync(path, constants.O_WRONLY | constants.O_CREAT | (append ? constants.O_APPEND : 0));
  let descriptor: number;
  try {
    descriptor = open();
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    mkdirSync(dirname(path), { recursive: true });
    descriptor = open();
  }
  try {
    writeFileSync(descriptor, content);
    const length = Buffer.byteLength(content);
    if (!append && fstatSync(descriptor).size > length) ftruncateSync(descriptor, length);
  } finally {
    closeSync(descriptor);
  }
}
