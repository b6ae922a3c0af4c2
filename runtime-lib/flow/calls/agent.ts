import type { AgentCli } from "../../agents/cli.js";
import { cursor } from "../../agents/clis/cursor.js";
import type { Attempt, Product, StepOptions } from "../../engine/action.js";
import { StepError } from "../../errors.js";
import { parseJson } from "../../parse-json.js";
import { agent } from "../../steps/agent.js";
import { isRecord } from "../../values.js";
import type { Call } from "../call.js";
import { FlowError } from "../failures.js";
import { included, type Kit } from "../kit.js";
import type { FlowFile } from "../load.js";
import { millisecondsOf } from "../quantities.js";
import type { AgentOptions, AgentResult, Permissions } from "../types.js";
import { chooseCli, HAS_SUMMARY } from "./cli.js";

type Kept = Pick<AgentResult, "summary"> & Partial<AgentResult>;

const RETRY_DELAY_MS = 100;

export function agentCall(file: FlowFile, kit: Kit, name: string, options: AgentOptions): Call<Kept, AgentResult> {
  const { cwd, workspace, permissions = {}, timeout, transportRetries = 1 } = options;
  // What an agent did until its time ran out is the start of the next call, or the result.
  const { recoveryMode = timeout === undefined ? "reset" : "inspect" } = options;
  const choice = chooseCli(file, options, kit.prices);
  let sessionId: string | undefined;
  const task = agent<Kept>({
    ...choice,
    cli: tellingConversation(choice.cli, (id) => (sessionId = id)),
    prompt: options.task,
    cwd,
    conversation: options.resume,
    permissionMode: choice.cli === cursor ? undefined : "acceptEdits",
    allowedPaths: allowedPathsOf(permissions, kit),
    reset: recoveryMode === "reset",
    exclusive: workspace === undefined ? [] : [workspace],
    restarts: { times: transportRetries, delayMs: RETRY_DELAY_MS, on: "crash" },
  });

  async function perform(attempt: Attempt): Promise<Product<Kept>> {
    if (permissions.networkAllowlist) attempt.notice("can reach any host: networkAllowlist is not enforced.");
    try {
      const product = await task.perform(attempt);
      return { ...product, value: { ...product.value, sessionId } };
    } catch (error) {
      const isTimeout = error instanceof StepError && error.failure.reason === "timeout";
      if (!isTimeout || attempt.number <= transportRetries) throw error;
      attempt.notice("has run out of time. The flow goes on.");
      return { value: { summary: "", completionReason: "timeout", sessionId }, text: "" };
    }
  }

  return {
    lane: "agent",
    action: { ...task, inputs: { ...Object(task.inputs), name }, validate: HAS_SUMMARY, perform },
    options: { ...attemptsOf(options), recovery: recoveryMode === "manual" ? "manual" : "retry" },
    value: ({ summary, artifacts = [], completionReason = "success", sessionId }) => ({
      summary,
      artifacts,
      completionReason,
      ...(sessionId && { sessionId }),
    }),
    output({ summary, artifacts }) {
      const parsed = parseJson(summary);
      return isRecord(parsed) ? parsed : { exit_code: 0, stdout_tail: summary, stderr_tail: "", artifacts };
    },
  };
}

function attemptsOf({ timeout, maxIterations = 1, transportRetries = 1 }: AgentOptions): StepOptions<Kept> {
  const delay = { retryDelayMs: RETRY_DELAY_MS, backoff: "exponential" } as const;
  if (timeout === undefined) return { ...delay, retry: maxIterations - 1, retryOn: ["verification_failed"] };
  if (maxIterations > 1)
    throw new FlowError("invalid_spec", "f.agent cannot take `timeout` with `maxIterations` above 1.");
  return { ...delay, timeoutMs: millisecondsOf(timeout), retry: transportRetries, retryOn: ["timeout"] };
}

function allowedPathsOf({ accessPreset, fileGlobs }: Permissions, kit: Kit): RegExp[] | undefined {
  if (accessPreset === "readonly") return [];
  return fileGlobs?.map((glob) => included(kit.compileGlob, "fileGlobs")(glob));
}

function tellingConversation(cli: AgentCli, tell: (id: string | undefined) => void): AgentCli {
  return {
    ...cli,
    read(line, reply) {
      const activity = cli.read(line, reply);
      tell(reply.conversation);
      return activity;
    },
  };
}
