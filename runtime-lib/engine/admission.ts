// What can refuse a run before its first step, its inputs aside.
import type { RunOptions } from "../api.js";
import type { Environment } from "../environment.js";
import { Refusal } from "../errors.js";
import type { History, Recorded } from "../journal/history.js";
import { didYouMean } from "../nearest.js";
import { isWithin } from "../paths.js";
import type { Meta } from "../workflow.js";
import { vetAnswers } from "./answer-rules.js";
import { admitPrices } from "./prices.js";
import { refuseEdited } from "./unrepeatable.js";

export function admit(meta: Meta, options: RunOptions, environment: Environment, run: Recorded): void {
  environment.assertSufficient();
  environment.secrets.assertSet(run.history.secrets);
  admitPrices(meta, options.budget ?? run.history.budgetUsd ?? meta.budget?.maxUsd);
  vetAnswers(meta, options, run, environment.secrets);
  admitEdits(meta, options, run.history);
  const { skippable = [] } = meta;
  const unknown = [...(options.skip ?? []), ...(options.only ?? [])].find((id) => !skippable.includes(id));
  if (unknown !== undefined)
    throw new Refusal(
      `--skip and --only cannot name ${unknown}.${didYouMean(unknown, skippable) || ` They take: ${skippable.join(", ")}.`}`,
    );
}

/** Checks `--rerun` and `--keep`, and wants one of them for each edited step that must not repeat unasked. */
function admitEdits({ unrepeatable }: Meta, { rerun = [], keep = [] }: RunOptions, history: History): void {
  const named = [...rerun, ...keep];
  for (const path of named) {
    if ([...history.steps.keys()].some((ran) => isWithin(ran, [path]))) continue;
    throw new Refusal(`No step ${path} has run in this run.${didYouMean(path, history.steps.keys())}`);
  }
  if (unrepeatable) refuseEdited(unrepeatable, named, history);
}
