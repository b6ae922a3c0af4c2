// What an author's own code can do to the process, where the script is the command and not an import.
import type { Facility } from "../engine/facility.js";

/** Leaves stdout to the result. That is written to the descriptor, past this stream. */
export function divertStdout(): void {
  process.stdout.write = process.stderr.write.bind(process.stderr);
}

/**
 * Catches what would end the process, with no word in the journal and commands still running.
 * `stalled` is the error for a promise that nothing is left to settle.
 */
export function onFault(report: (error: unknown) => void, stalled: () => Error): void {
  process.on("uncaughtException", report).on("unhandledRejection", report);
  process.once("beforeExit", () => report(stalled()));
}

/** Node queues what a pipe cannot take at once, and the script's exit would lose that. */
export const flushingOutput: Facility = {
  async close() {
    const queued = [process.stdout, process.stderr].filter((stream) => stream.writableLength > 0);
    await Promise.all(queued.map((stream) => new Promise((resolve) => stream.write("", resolve))));
  },
};
