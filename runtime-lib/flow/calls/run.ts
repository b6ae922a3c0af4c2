import type { ProcessResult } from "../../processes/spawn.js";
import { shell } from "../../steps/shell.js";
import type { Call } from "../call.js";
import { millisecondsOf } from "../quantities.js";
import type { RunOptions, RunResult } from "../types.js";

export function runCall(command: string, options: RunOptions = {}): Call<ProcessResult, string | RunResult> {
  const anyExit = options.onNonZero === "record";
  return {
    lane: "run",
    // As an input, the command is journaled without the secrets that it may hold.
    action: { ...shell<ProcessResult>({ script: command, anyExit }), inputs: { command, anyExit } },
    options: { timeoutMs: millisecondsOf(options.timeout ?? "10m") },
    value: (result) => (anyExit ? recorded(result) : result.stdout),
    output: ({ exit_code, stdout, stderr }) => ({ exit_code, stdout_tail: stdout, stderr_tail: stderr }),
  };
}

function recorded({ exit_code, stdout, stderr }: ProcessResult): RunResult {
  const output = [stdout, stderr].filter(Boolean).join("\n");
  return { ok: exit_code === 0, exitCode: exit_code, stdout, stderr, output };
}
