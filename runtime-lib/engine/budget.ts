import { StepError } from "../errors.js";
import { dayOf, type History } from "../journal/history.js";
import { formatDollars, formatDuration } from "../progress/format.js";

export interface Limits {
  maxUsd?: number;
  maxTokens?: number;
  maxInputTokens?: number;
  maxOutputTokens?: number;
  /** Work that ends over the limit fails, too. Otherwise only the next attempt does. */
  strict?: boolean;
  /** For a run only: the time that its attempts may take together, and whether all limits are for one UTC day. */
  maxTimeMs?: number;
  perDay?: boolean;
}

/** Limits on what the step at `path` and all in it may spend. The empty path is the run. */
export interface Budget extends Limits {
  path: string;
}

/** Sums of prices pick up rounding errors, and spending exactly the limit is allowed. */
const ROUNDING_USD = 1e-9;

export const accountOf = ({ perDay, path }: Budget): string => (perDay ? dayOf(Date.now()) : path);

export function assertWithin(budgets: readonly Budget[], history: History): void {
  for (const budget of budgets) {
    const { path, maxUsd, maxTimeMs } = budget;
    const account = accountOf(budget);
    const { input_tokens, output_tokens, usd = 0 } = history.spent(account);
    const counts = [
      [input_tokens + output_tokens, budget.maxTokens, "tokens"],
      [input_tokens, budget.maxInputTokens, "input tokens"],
      [output_tokens, budget.maxOutputTokens, "output tokens"],
    ] as const;
    for (const [spent, limit, unit] of counts)
      if (limit !== undefined && spent > limit) throw exceeded(path, `${spent} of ${limit} ${unit}`);
    if (maxUsd !== undefined && usd > maxUsd + ROUNDING_USD)
      throw exceeded(path, `${formatDollars(usd)} of ${formatDollars(maxUsd)}`);
    const busyMs = history.busyMs.get(account) ?? 0;
    if (maxTimeMs !== undefined && busyMs > maxTimeMs)
      throw exceeded(path, `${formatDuration(busyMs)} of ${formatDuration(maxTimeMs)}`);
  }
}

function exceeded(budget: string, spent: string): StepError {
  const message = `The budget of ${budget || "the run"} is used up: ${spent} spent. Raise it to go on.`;
  return new StepError({ name: "BudgetError", message, reason: "budget_exceeded", permanent: true, budget });
}
