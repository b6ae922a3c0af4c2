import { constants } from "node:os";

const STOP_SIGNALS = ["SIGHUP", "SIGINT", "SIGTERM"] as const;

/** For a command that has to clean up before it ends. The reason is the name of the signal that came first. */
export function abortOnSignals(): AbortController {
  const controller = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => controller.abort(signal));
  return controller;
}

/** As a shell reports a command that this signal has ended. */
export const exitCodeOfSignal = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];
