// The limits on tokens and time, which only a workflow's own `budget` can set.
import type { History } from "../journal/history.js";
import { formatDuration } from "../progress/format.js";
import type { Limits } from "./budget.js";

/** Says which of them the account is over, as in `240 of 200 tokens`. */
export function excessOfUse(limits: Limits, history: History, account: string): string | undefined {
  const { input_tokens, output_tokens } = history.spent(account);
  const counts = [
    [input_tokens + output_tokens, limits.maxTokens, "tokens"],
    [input_tokens, limits.maxInputTokens, "input tokens"],
    [output_tokens, limits.maxOutputTokens, "output tokens"],
  ] as const;
  for (const [spent, limit, unit] of counts)
    if (limit !== undefined && spent > limit) return `${spent} of ${limit} ${unit}`;
  const { maxTimeMs = Number.POSITIVE_INFINITY } = limits;
  const busyMs = history.busyMs.get(account) ?? 0;
  return busyMs > maxTimeMs ? `${formatDuration(busyMs)} of ${formatDuration(maxTimeMs)}` : undefined;
}
