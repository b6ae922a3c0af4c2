import { StepError } from "../errors.js";
import type { History } from "../journal/history.js";
import { formatDollars } from "../progress/format.js";

export interface Limits {
  maxUsd?: number;
  maxTokens?: number;
}

/** Limits on what the step at `path` and all in it may spend. The empty path is the run. */
export interface Budget extends Limits {
  path: string;
}

/** Sums of prices pick up rounding errors, and spending exactly the limit is allowed. */
const ROUNDING_USD = 1e-9;

export function assertWithin(budgets: readonly Budget[], history: History): void {
  for (const { path, maxUsd = Number.POSITIVE_INFINITY, maxTokens = Number.POSITIVE_INFINITY } of budgets) {
    const { input_tokens, output_tokens, usd = 0 } = history.spent(path);
    const tokens = input_tokens + output_tokens;
    if (tokens > maxTokens) throw exceeded(path, `${tokens} of ${maxTokens} tokens`);
    if (usd > maxUsd + ROUNDING_USD) throw exceeded(path, `${formatDollars(usd)} of ${formatDollars(maxUsd)}`);
  }
}

function exceeded(budget: string, spent: string): StepError {
  const message = `The budget of ${budget || "the run"} is used up: ${spent} spent. Raise it to go on.`;
  return new StepError({ name: "BudgetError", message, reason: "budget_exceeded", permanent: true, budget });
}
