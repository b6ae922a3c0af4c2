// The keys that all kinds of step share.

import type { Budget, Jump, Step } from "../../../ir/workflow.js";
import { spellDuration } from "../../../support/duration.js";
import { unlessEmpty } from "../../shared/unless-empty.js";
import { DEFAULT_COMMAND_TIMEOUT_MS } from "../steps/step.js";
import type { Keys } from "./layout.js";
import type { ValueWriter } from "./values.js";
import { writeVerification } from "./verify.js";

export const writeJump = (jump: Jump): string => (jump.to === "step" ? jump.id : jump.to);

/** Whether and when the step runs. These come before what it does. */
export function writeEntry({ needs, fanOut, skipIf, folder, before }: Step, values: ValueWriter): Keys {
  return {
    needs: unlessEmpty(needs?.map(({ text }) => text)),
    each: fanOut && values.expression(fanOut.items),
    key: fanOut?.key && values.expression(fanOut.key),
    concurrency: fanOut?.concurrency && values.expression(fanOut.concurrency),
    skip_if: skipIf && values.expression(skipIf),
    folder,
    before: before && values.command(before),
  };
}

/** How its result is judged, and what follows. */
export function writeOutcome(step: Step, values: ValueWriter): Keys {
  return {
    verify: unlessEmpty(step.verify?.map((check) => writeVerification(check, values))),
    after: step.after && values.command(step.after),
    timeout: writeTimeout(step),
    budget: step.budget && writeBudget(step.budget),
    retry: step.retry,
    retry_on: step.retryOn,
    retry_delay: step.retryDelayMs === undefined ? undefined : spellDuration(step.retryDelayMs),
    retry_backoff: step.backoff,
    cache: step.cache,
    rerun: step.rerun,
    recovery: step.recovery,
    done_if: step.doneIf && values.command(step.doneIf),
    allow_failure: step.allowFailure,
    fail_message: step.failMessage && values.text(step.failMessage),
    fallback: step.fallback && writeJump(step.fallback),
    next: step.next && writeJump(step.next),
  };
}

function writeTimeout({ kind, timeoutMs }: Step): string | undefined {
  if (timeoutMs === (kind === "shell" ? DEFAULT_COMMAND_TIMEOUT_MS : undefined)) return undefined;
  return timeoutMs === undefined ? "none" : spellDuration(timeoutMs);
}

export function writeBudget(budget: Budget): Keys | undefined {
  const limits = {
    max_usd: budget.maxUsd,
    max_tokens: budget.maxTokens,
    max_input_tokens: budget.maxInputTokens,
    max_output_tokens: budget.maxOutputTokens,
    max_time: budget.maxTimeMs === undefined ? undefined : spellDuration(budget.maxTimeMs),
    strict: budget.strict,
  };
  const hasLimit = Object.values(limits).some((limit) => limit !== undefined);
  return hasLimit ? { ...limits, per: budget.perDay ? "day" : undefined } : undefined;
}
