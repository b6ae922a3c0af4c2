import { loseOtherLimits } from "../../shared/losses.js";
import type { Conversion } from "../../writer.js";
import { type Keys, NO_SUCH_SETTING } from "./draft.js";

const UNITS = Object.entries({ d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 });

/** In the shortest of the three forms that can hold it. */
export function writeBudget({ workflow, lose }: Conversion): string | Keys | undefined {
  const { maxUsd, maxTokens, maxInputTokens, maxOutputTokens, maxTimeMs, perDay } = workflow.budget ?? {};
  const written = ["maxUsd", "maxTokens", "maxInputTokens", "maxOutputTokens", "maxTimeMs", "perDay"] as const;
  loseOtherLimits(lose, workflow, written, NO_SUCH_SETTING);
  const dollars = maxUsd === undefined ? undefined : decimal(maxUsd);
  const isSplit = (maxInputTokens ?? maxOutputTokens) !== undefined;
  if (!isSplit && (maxTokens ?? maxTimeMs) === undefined) {
    if (dollars === undefined) return undefined;
    if (!/\.\d{7}/.test(dollars)) return `$${dollars}/${perDay ? "day" : "run"}`;
  }
  if (!isSplit && !perDay)
    return { tokens: maxTokens, dollars: maxUsd, wallclock: maxTimeMs === undefined ? undefined : duration(maxTimeMs) };
  return {
    maxTokensIn: maxInputTokens,
    maxTokensOut: maxOutputTokens,
    maxTokens,
    maxWallclockMs: maxTimeMs,
    maxDollars: dollars,
    window: perDay ? "day" : undefined,
  };
}

const decimal = (amount: number) => (String(amount).includes("e") ? amount.toFixed(20) : String(amount));

function duration(milliseconds: number): string {
  const [unit, size] = UNITS.find(([, size]) => milliseconds % size === 0) ?? ["ms", 1];
  return `${milliseconds / size}${unit}`;
}
