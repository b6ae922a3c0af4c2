import { messageOf } from "../../runtime-lib/errors.js";
import { paintFor } from "../../runtime-lib/progress/paint.js";
import { isTerminal, STDERR, STDOUT, writeLine } from "../../runtime-lib/script/streams.js";
import type { Diagnostics } from "../diagnostics/diagnostics.js";
import { renderPretty, summarize } from "../diagnostics/render-pretty.js";
import { UsageError } from "../support/usage-error.js";

export const EXIT = { success: 0, failure: 1, usage: 2 };

export const print = (text: string): void => writeLine(STDOUT, text);
export const tell = (text: string): void => writeLine(STDERR, text);

export function tellDiagnostics(diagnostics: Diagnostics): void {
  const list = diagnostics.list();
  if (list.length > 0)
    tell(`${renderPretty(list, paintFor(isTerminal(STDERR)))}\n\n${summarize(list, diagnostics.omitted)}`);
}

/** A wrong call and a failed system call are the user's to mend. Anything else is a bug. */
export function tellError(error: unknown): void {
  const isExpected = error instanceof UsageError || (error instanceof Error && "syscall" in error);
  tell(
    isExpected
      ? `error: ${messageOf(error)}`
      : `wfc has run into a bug of its own: ${messageOf(error)}\nSet WFC_DEBUG=1 to see where.`,
  );
}

/** Of the flags after a workflow's file. A script never takes `--help` for a value, but it would take `-h`. */
export const asksForHelp = (flags: string[]): boolean => flags.includes("--help") || flags[0] === "-h";
