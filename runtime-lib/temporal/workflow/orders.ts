// An attempt as an activity gets it.
import type { StepOptions, Task } from "../../engine/action.js";
import { accountOf, type Budget } from "../../engine/budget.js";
import type { History, StepHistory } from "../../journal/history.js";
import { field } from "../../values.js";
import type { Order, SentStep } from "../protocol.js";
import { argumentsOf, recipeOf } from "../recipes.js";

export interface Work<T> {
  path: string;
  action: Task<T>;
  options: StepOptions<T>;
  budgets: readonly Budget[];
  counted: boolean;
  isGuarded?: boolean;
}

/** A field of the settings that a task was made from. */
export const settingOf = (task: object, name: string): unknown => field(argumentsOf(task)?.[0], name);

export function orderOf<T>(
  { path, action, options, budgets, counted, isGuarded }: Work<T>,
  history: History,
): Omit<Order, "terms"> {
  const { timeoutMs, budget, before, after, verify } = options;
  const isShown = ({ start, finish }: StepHistory) => start.kind === "agent" && finish?.status === "success";
  const others = settingOf(action, "summaries") ? [...history.steps.values()].filter(isShown) : [];
  return {
    path,
    task: recipeOf(action),
    options: {
      timeoutMs,
      budget,
      before: before && recipeOf(before()),
      after: after && recipeOf(after()),
      hasChecks: verify && true,
    },
    budgets,
    counted,
    isGuarded,
    lines: history.lines,
    steps: others.concat(history.steps.get(path) ?? []).map(sent),
    accounts: budgets
      .map(accountOf)
      .map((account) => [account, history.spent(account), history.busyMs.get(account) ?? 0]),
  };
}

function sent(past: StepHistory): SentStep {
  return { ...past, start: { ...past.start, inputs: undefined }, processes: [], notes: [...(past.notes ?? [])] };
}
