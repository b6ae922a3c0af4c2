// What a flow's own code can do to the process, where the script is the command and not an import.
import type { Facility } from "../engine/facility.js";
import { FlowError } from "./failures.js";

/** Under `--json`, stdout is the result's alone. That is written to the descriptor, past this stream. */
export function divertStdout(): void {
  process.stdout.write = process.stderr.write.bind(process.stderr);
}

/** Turns what would end the process, with no word in the journal and commands still running, into a signal. */
export function watchForFaults(): AbortSignal {
  const controller = new AbortController();
  const report = (error: unknown) => controller.abort(FlowError.from(error));
  process.on("uncaughtException", report).on("unhandledRejection", report);
  process.once("beforeExit", () =>
    report(new FlowError("missing_completion", "The flow waits for a promise that nothing is left to settle.")),
  );
  return controller.signal;
}

/** Node queues what a pipe cannot take at once, and the script's exit would lose that. */
export const flushingOutput: Facility = {
  async close() {
    const queued = [process.stdout, process.stderr].filter((stream) => stream.writableLength > 0);
    await Promise.all(queued.map((stream) => new Promise((resolve) => stream.write("", resolve))));
  },
};
