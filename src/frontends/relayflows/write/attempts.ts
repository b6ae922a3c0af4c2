// Timeouts, retries and recovery. The format's defaults are not the IR's, so what is absent is often written out.
import type { Reason } from "../../../../runtime-lib/api.js";
import { LONGEST_TIMER_MS } from "../../../../runtime-lib/time.js";
import { COMMAND_TIMEOUT_MS } from "../attempts.js";
import { BACKOFF, LONGEST_AGENT_TIMEOUT_MS } from "../keys.js";
import { type AgentDraft, type CommandDraft, type Draft, type Keys, loseSetting } from "./draft.js";

const DEATHS: Reason[] = ["crashed", "timeout"];
const ONE_BACKOFF = `Relayflows waits ${BACKOFF.initial_backoff_ms} ms before a retry, and twice as long each time.`;
const RECOVERY_MODES = { reset: undefined, retry: "inspect", manual: "manual" };

const iterations = (retries: number) => (retries > 0 ? retries + 1 : undefined);

export function writeCommandAttempts(draft: CommandDraft): Keys {
  const { timeoutMs = LONGEST_TIMER_MS, recovery } = draft.step;
  if (recovery === "reset") loseSetting(draft, "recovery", "Relayflows undoes only what an agent changed.");
  return {
    timeoutMs: timeoutMs === COMMAND_TIMEOUT_MS ? undefined : timeoutMs,
    maxIterations: iterations(retriesOf(draft, []).misses),
    transportRetries: recovery === "manual" ? 0 : undefined,
  };
}

export function writeAgentAttempts(draft: AgentDraft): Keys {
  const { step, type } = draft;
  const { recovery = "retry", restarts } = step;
  const timeoutMs = timeoutOf(draft);
  const retries = retriesOf(draft, DEATHS);
  if (type === "llm" && recovery !== "retry") loseSetting(draft, "recovery", "Relayflows has that only for agents.");

  const canMiss = step.verify?.length || step.schema;
  const misses = timeoutMs === undefined ? retries.misses : 0;
  if (misses < retries.misses && canMiss)
    loseSetting(draft, "retry", "In Relayflows, a step with a timeout cannot try again after a missed check.");

  draft.settled.push("restarts");
  const restartsFit = restarts?.on === "crash" && isUsualDelay(restarts.delayMs) && retries.deaths === 0;
  if (restarts && !restartsFit) loseSetting(draft, "restarts", "Relayflows restarts only an agent that has crashed.");
  const deaths = restartsFit ? restarts.times : retries.deaths;
  const waitsForPerson = type === "agent" && recovery === "manual";
  if (waitsForPerson && deaths > 0)
    loseSetting(
      draft,
      restartsFit ? "restarts" : "retry",
      "With manual recovery, Relayflows repeats no agent that died.",
    );
  return {
    timeoutMs,
    maxIterations: iterations(misses),
    transportRetries: waitsForPerson || deaths === 1 ? undefined : deaths,
    recoveryMode: type === "agent" ? RECOVERY_MODES[recovery] : undefined,
  };
}

function timeoutOf(draft: AgentDraft): number | undefined {
  const { timeoutMs } = draft.step;
  if (timeoutMs === undefined || (draft.type === "agent" && timeoutMs <= LONGEST_AGENT_TIMEOUT_MS)) return timeoutMs;
  const why = draft.type === "llm" ? "has none for an llm step" : "allows an agent's to be an hour at most";
  return loseSetting(draft, "timeoutMs", `Relayflows ${why}.`);
}

const isUsualDelay = (delayMs: number | undefined) => delayMs === undefined || delayMs === BACKOFF.initial_backoff_ms;

/** The format counts attempts that miss a check apart from those that die, for one of `deaths`. */
function retriesOf(draft: Draft, deaths: Reason[]): { misses: number; deaths: number } {
  const { retry = 0, retryOn, retryDelayMs } = draft.step;
  draft.settled.push("retry", "retryOn", "retryDelayMs", "backoff", "timeoutMs", "recovery");
  if (retry > 0 && !isUsualDelay(retryDelayMs)) loseSetting(draft, "retryDelayMs", ONE_BACKOFF);
  const covers = (reason: Reason) => !retryOn || retryOn.includes(reason);
  const coversDeaths = deaths.length > 0 && deaths.every(covers);
  const kept: Reason[] = ["verification_failed", ...(coversDeaths ? deaths : [])];
  if (retry > 0 && retryOn?.some((reason) => !kept.includes(reason))) {
    const why = "Relayflows retries after a missed check or exit code, and an agent after both a crash and a timeout.";
    loseSetting(draft, "retryOn", why);
  }
  return { misses: covers("verification_failed") ? retry : 0, deaths: coversDeaths ? retry : 0 };
}
