import { StepError } from "../errors.js";
import { dayOf, type History } from "../journal/history.js";
import { formatDollars } from "../progress/format.js";
import { excessOfUse } from "./budget-use.js";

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
    const { path, maxUsd } = budget;
    const account = accountOf(budget);
    const excess = excessOfUse(budget, history, account);
    if (excess) throw exceeded(path, excess);
    // Every script can be given `--budget`, and a run may have spent on steps that an edit has since removed.
    const { usd = 0 } = history.spent(account);
    if (maxUsd !== undefined && usd > maxUsd + ROUNDING_USD)
      throw exceeded(path, `${formatDollars(usd)} of ${formatDollars(maxUsd)}`);
  }
}

function exceeded(budget: string, spent: string): StepError {
  const message = `The budget of ${budget || "the run"} is used up: ${spent} spent. Raise it to go on.`;
  return new StepError({ name: "BudgetError", message, reason: "budget_exceeded", permanent: true, budget });
}
