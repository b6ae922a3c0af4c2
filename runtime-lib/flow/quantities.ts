import type { Limits } from "../engine/budget.js";
import { UNITS_MS } from "../time.js";
import { isRecord } from "../values.js";

/** Reads milliseconds, or a text such as `1.5s`. Anything else is `NaN`. */
export function millisecondsOf(duration: unknown): number {
  if (typeof duration !== "string") return typeof duration === "number" ? duration : Number.NaN;
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)(ms|s|m|h|d)$/.exec(duration) ?? [];
  return Math.round(Number(amount) * (UNITS_MS[unit] ?? Number.NaN));
}

/** Reads a header's `budget`. Gives nothing if it is in neither form. */
export function limitsOf(budget: unknown): Limits | undefined {
  if (typeof budget === "string") {
    const [, dollars, window] = /^\$(\d+(?:\.\d{1,6})?)\/(run|day)$/.exec(budget) ?? [];
    return dollars === undefined ? undefined : { maxUsd: Number(dollars), perDay: window === "day" };
  }
  if (!isRecord(budget)) return undefined;
  const { tokens, dollars, wallclock, ...others } = budget;
  const maxTimeMs = wallclock === undefined ? undefined : millisecondsOf(String(wallclock));
  const isLimit = (limit: unknown): limit is number | undefined =>
    limit === undefined || (typeof limit === "number" && limit >= 0);
  const isValid = isLimit(tokens) && isLimit(dollars) && isLimit(maxTimeMs) && Number.isInteger(tokens ?? 0);
  return isValid && Object.keys(others).length === 0 ? { maxTokens: tokens, maxUsd: dollars, maxTimeMs } : undefined;
}
