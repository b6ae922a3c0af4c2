import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Attempt } from "../engine/action.js";
import { argumentError } from "../errors.js";
import { OWNER_ONLY_FILE } from "../journal/disk.js";
import { shellQuote } from "../shell-quote.js";
import { text } from "../values.js";
import { type ProcessOptions, type ProcessResult, runProcess } from "./spawn.js";

/** Linux takes 128 KB in one argument or variable, and a character is up to three bytes. */
export const LONGEST_ARGUMENT = 40_000;
const EXCERPT_LINES = 20;
const EXCERPT_LENGTH = 2000;

/** A shell script that reads its values from `$wfc_1`, `$wfc_2`, … and so never holds them as syntax. */
export interface Command {
  script: string;
  values?: unknown[];
}

export async function runCommand(attempt: Attempt, command: Command, options?: ProcessOptions): Promise<ProcessResult> {
  const values = (command.values ?? []).map(text);
  if ([command.script, ...values, ...Object.values(options?.env ?? {})].some((value) => value?.includes("\0"))) {
    throw argumentError("A value holds a NUL byte, which a command cannot take. Pass it as `stdin`.");
  }
  const sh = (script: string, more?: ProcessOptions) =>
    runProcess(attempt, "/bin/sh", ["-c", script, "sh"], { ...options, ...more });
  const assignments = values.map((value, index) => `wfc_${index + 1}=${shellQuote(value)}\n`).join("");

  if (assignments.length + command.script.length > LONGEST_ARGUMENT) {
    const attachment = unnamedFile(`${assignments}wfc_script=${shellQuote(command.script)}\n`);
    try {
      return await sh('. /dev/fd/3; exec 3<&-; eval "$wfc_script"', { attachment });
    } finally {
      closeSync(attachment);
    }
  }
  if (values.length === 0) return sh(command.script);
  // Unlike arguments, the environment is hidden from other users. One line, to keep the script's line numbers.
  const env = { ...options?.env, WFC_VALUES: assignments };
  return sh(`eval "$WFC_VALUES"; unset WFC_VALUES; ${command.script}`, { env });
}

/** A file that is deleted before anything is written to it, so that no crash can leave a secret behind. */
function unnamedFile(content: string): number {
  const folder = mkdtempSync(join(process.getBuiltinModule("node:os").tmpdir(), "wfc-"));
  const writer = openSync(join(folder, "values"), "wx", OWNER_ONLY_FILE);
  try {
    const reader = openSync(join(folder, "values"), "r");
    rmSync(folder, { recursive: true });
    writeFileSync(writer, content);
    return reader;
  } finally {
    closeSync(writer);
  }
}

/** Says how a command ended, with the end of what it wrote. */
export function describeExit(attempt: Attempt, what: string, { stdout, stderr, exit_code }: ProcessResult): string {
  // Redacted before it is cut, or half a secret could remain.
  const tails = [stdout, stderr].map((output) =>
    attempt.environment.secrets
      .redact(output)
      .trimEnd()
      .slice(-EXCERPT_LENGTH)
      .split("\n")
      .slice(-EXCERPT_LINES)
      .join("\n"),
  );
  const advice = /Argument list too long/.test(stderr)
    ? "A value is too large for an argument. Pass it as `stdin`."
    : "";
  return [`${what} exited with code ${exit_code}.`, ...tails, advice].filter(Boolean).join("\n");
}
