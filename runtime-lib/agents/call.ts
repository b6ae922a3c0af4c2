import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Attempt } from "../engine/action.js";
import { argumentError } from "../errors.js";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../journal/disk.js";
import type { Usage } from "../journal/records.js";
import { costOf, type Price } from "../models/price.js";
import { describeExit } from "../processes/command.js";
import { runProcess } from "../processes/spawn.js";
import { fileNameOf } from "../workspace/files.js";
import type { AgentCli, AgentRequest, Reply } from "./cli.js";
import { type AgentProgram, findProgram, missingProgram } from "./programs.js";
import { isQuotaNotice } from "./quota.js";

export interface CallSettings extends AgentProgram {
  price?: Price;
  /** Further files that get what the CLI prints. */
  logs: string[];
  /** What the CLI reported at the conversation's last call. */
  reported?: Reply["usage"];
}

export interface CallResult extends Reply {
  /** `crash`: a signal ended it. `quota`: another call would not help. */
  trouble?: "crash" | "quota";
}

/** Starts the CLI once, and charges the attempt for it. Whatever went wrong is in the reply's `error`. */
export async function callAgent(
  attempt: Attempt,
  settings: CallSettings,
  request: Omit<AgentRequest, "attach">,
): Promise<CallResult> {
  const { cli } = settings;
  const { environment, run } = attempt;
  const program = findProgram(settings, environment.inherited.PATH);
  if (!program) throw argumentError(missingProgram(settings));

  const folder = join(run.folder, "transcripts");
  const stem = join(folder, fileNameOf(attempt.path));
  mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
  const attach = (name: string, content: string) => {
    writeFileSync(`${stem}.${name}`, content, { mode: OWNER_ONLY_FILE });
    return `${stem}.${name}`;
  };
  const launch = cli.launch({ ...request, env: { ...environment.inherited, ...request.env }, attach });

  const reply: CallResult = {};
  const onLine = (line: string) => {
    const redacted = `${environment.secrets.redact(line)}\n`;
    for (const file of [`${stem}.jsonl`, ...settings.logs]) appendFileSync(file, redacted, { mode: OWNER_ONLY_FILE });
    const activity = cli.read(line, reply);
    if (activity) attempt.show(activity);
    // An agent that has asked must not go on by guessing the answer.
    return reply.question !== undefined && !cli.finishesAfterAsking ? "stop" : undefined;
  };
  try {
    const env = { ...request.env, ...launch.env, PWD: request.cwd };
    const result = await runProcess(attempt, program, launch.args, {
      cwd: request.cwd,
      env,
      stdin: launch.stdin,
      onLine,
    });
    if (reply.question !== undefined) return { ...reply, error: undefined };
    if (reply.text === undefined || (result.exit_code !== 0 && !cli.trustsResult)) {
      const said = reply.draft ?? result.stdout;
      reply.error ??= describeExit(attempt, reply.text === undefined ? "The agent gave no result, and" : "The agent", {
        ...result,
        stdout: said,
      });
      if (result.exit_code > 128) reply.trouble = "crash";
    }
  } finally {
    if (reply.usage) attempt.charge(usageOfCall(cli, reply.usage, settings));
  }
  const message = reply.error ?? reply.text ?? "";
  return isQuotaNotice(message) ? { ...reply, error: message, trouble: "quota" } : reply;
}

function usageOfCall(cli: AgentCli, total: NonNullable<Reply["usage"]>, { reported, price }: CallSettings): Usage {
  // No call is free, so a figure that has not grown is the call's own.
  const since = (kind: AgentCli["cumulative"], now: number, before = 0) =>
    cli.cumulative === kind && now > before ? now - before : now;
  const input = since("tokens", total.input_tokens, reported?.input_tokens);
  const output = since("tokens", total.output_tokens, reported?.output_tokens);
  const cachedInput =
    cli.cumulative === "tokens" ? Math.max(0, (total.cached_tokens ?? 0) - (reported?.cached_tokens ?? 0)) : 0;
  const usd =
    total.usd === undefined
      ? price && costOf(price, { input, output, cachedInput })
      : since("usd", total.usd, reported?.usd);
  return { input_tokens: input, output_tokens: output, usd };
}
