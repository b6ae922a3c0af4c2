import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { parseJson } from "../../runtime-lib/parse-json.js";
import { printable } from "../../runtime-lib/progress/format.js";
import { isRecord } from "../../runtime-lib/values.js";
import { spawnWfc } from "../support/spawn-wfc.js";

/** Of a refusal, and the diagnostics before it. It goes into a model's context. */
const LONGEST_LOG = 20_000;

/** One call of a tool. */
export interface Call {
  signal: AbortSignal;
  progress(line: string): void;
}

/** Gives the object that the command prints. Where it prints none, rejects with what it says instead. */
export async function callWfc(
  args: string[],
  { signal, progress }: Call,
  stdin = "",
): Promise<Record<string, unknown>> {
  const { child, ended } = spawnWfc(args, "pipe", signal);
  // A command that is refused does not read its input.
  child.stdin?.on("error", () => {}).end(stdin);
  let log = "";
  createInterface({ input: child.stderr as Readable }).on("line", (line) => {
    log = `${log}${line}\n`.slice(-LONGEST_LOG);
    if (line.trim()) progress(printable(line));
  });
  const [stdout, code] = await Promise.all([text(child.stdout as Readable), ended]);
  // A runtime module may log to stdout, too. The object is indented, so only its own braces stand at a line's start.
  const printed = parseJson(stdout.slice(Math.max(0, stdout.lastIndexOf('{\n  "')), stdout.lastIndexOf("\n}\n") + 2));
  if (isRecord(printed) && ("run_id" in printed || "valid" in printed)) return printed;
  throw new Error(printable(log).trim() || `wfc has ended without a result (${code ?? "killed"}).`);
}
