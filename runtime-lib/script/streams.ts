import { fstatSync, writeSync } from "node:fs";
import { codeOf } from "../errors.js";

export const [STDIN, STDOUT, STDERR] = [0, 1, 2];

let log = "";
let filter = (text: string) => text;

/** Passes all lines through `change` from now on. */
export function filterOutput(change: typeof filter): void {
  filter = change;
}

/** Writes to stderr once the run is idle: each write wakes the reader, which costs more than a quick step. */
export const logLine = (text: string): void => logUnfiltered(filter(text));

export function logUnfiltered(text: string): void {
  if (log === "") setImmediate(flushLog);
  log += `${text}\n`;
}

export function flushLog(): void {
  write(STDERR, log);
  log = "";
}

/** Writes all of `text` before it returns. `process.stdout` may not, and takes longer to set up than a short run. */
export function writeLine(descriptor: number, text: string): void {
  flushLog();
  write(descriptor, `${filter(text)}\n`);
}

function write(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      // A reader that has gone, or a full log disk, is no reason to fail a run. Lost outputs are.
      if (codeOf(error) !== "EAGAIN") {
        if (descriptor === STDOUT && codeOf(error) !== "EPIPE") throw error;
        return;
      }
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

export function isTerminal(descriptor: number): boolean {
  return fstatSync(descriptor).isCharacterDevice() && process.getBuiltinModule("node:tty").isatty(descriptor);
}
