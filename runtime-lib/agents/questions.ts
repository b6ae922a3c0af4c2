// Passes an agent's question to a person through two programs of the author's, and waits for the reply.
import { accessSync, constants, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Attempt } from "../engine/action.js";
import { StepError } from "../errors.js";
import { describeExit } from "../processes/command.js";
import { runProcess } from "../processes/spawn.js";
import { formatDuration } from "../progress/format.js";

export interface QuestionChannel {
  /** Posts the question. */
  ask: string;
  /** Prints the reply and exits 0, or exits 1 while there is none. */
  check: string;
  source?: string;
  excludeLogin?: string;
  pollMs: number;
  timeoutMs: number;
}

const failure = (message: string, reason: "worker_error" | "timeout" = "worker_error") =>
  new StepError({ name: "QuestionError", message, reason, permanent: true });

export async function postQuestion(attempt: Attempt, channel: QuestionChannel, question: unknown): Promise<void> {
  const result = await runScript(attempt, channel.ask, channel, ["--question-json", JSON.stringify(question)]);
  if (result.exit_code !== 0) throw failure(describeExit(attempt, channel.ask, result));
}

export async function awaitReply(attempt: Attempt, channel: QuestionChannel): Promise<string> {
  const { signal } = attempt;
  attempt.notice("asked a question, and waits for the reply.");
  for (const deadline = Date.now() + channel.timeoutMs; Date.now() < deadline; ) {
    await sleep(Math.min(channel.pollMs, deadline - Date.now()), undefined, { signal }).catch(() =>
      signal.throwIfAborted(),
    );
    const result = await runScript(
      attempt,
      channel.check,
      channel,
      channel.excludeLogin ? ["--exclude-login", channel.excludeLogin] : [],
    );
    if (result.exit_code === 0 && result.stdout.trim() !== "") return result.stdout.trim();
    if (result.exit_code > 1)
      attempt.notice(`is still waiting, though ${describeExit(attempt, channel.check, result)}`);
  }
  throw failure(`Nobody answered the agent's question within ${formatDuration(channel.timeoutMs)}.`, "timeout");
}

function runScript(attempt: Attempt, script: string, { source = "" }: QuestionChannel, more: string[]) {
  const { run, environment, path } = attempt;
  const step = path.slice(path.lastIndexOf("/") + 1);
  const args = [
    "--run-dir",
    run.artifacts ?? run.folder,
    "--artifact-source",
    source,
    "--run-id",
    run.id,
    "--node-id",
    step,
    ...more,
  ];
  const [program = "", ...leading] = commandFor(resolve(environment.cwd, script));
  return runProcess(attempt, program, [...leading, ...args]);
}

/** A script that has lost its executable bit still runs under the interpreter that its first line names. */
function commandFor(file: string): string[] {
  try {
    accessSync(file, constants.X_OK);
    return [file];
  } catch {
    const interpreter = /^#!\s*(.+)/.exec(readFileSync(file, "utf8"))?.[1] ?? "/bin/sh";
    return [...interpreter.trim().split(/\s+/), file];
  }
}
