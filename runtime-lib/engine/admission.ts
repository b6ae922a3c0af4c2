// Everything that can refuse a run before its first step.

import type { Environment } from "../environment.js";
import { Refusal } from "../errors.js";
import type { History } from "../journal/history.js";
import { didYouMean } from "../nearest.js";
import { enclosingPaths, patternOf } from "../paths.js";
import { conform } from "../validator.js";
import { equal, field, isRecord } from "../values.js";
import type { Meta } from "../workflow.js";
import { changedRefusal } from "./run-task.js";

export function admitInputs(meta: Meta, given: unknown): Record<string, unknown> {
  if (!isRecord(given)) throw new Refusal("The inputs must be a JSON object.");
  const names = meta.inputs.map((input) => input.name);
  const unknown = Object.keys(given).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const hint = didYouMean(unknown, names) || ` The inputs are: ${names.join(", ") || "none"}.`;
    throw new Refusal(`This workflow has no input "${unknown}".${hint}`);
  }
  return conform(given, meta.validateInputs, (problems) => new Refusal(`Bad inputs: ${problems}. See --help.`));
}

/** A run keeps the inputs it began with. */
export function admitRecordedInputs(
  meta: Meta,
  id: string,
  recorded: unknown,
  given: unknown,
): Record<string, unknown> {
  // The workflow may have lost an input, or gained one with a default, since the run began.
  const kept = admitInputs(meta, Object.fromEntries(meta.inputs.map(({ name }) => [name, field(recorded, name)])));
  const changed = Object.entries(given ?? {}).filter(([name, value]) => !equal(value, field(kept, name)));
  if (changed.length === 0) return kept;
  const names = changed.map(([name]) => name).join(", ");
  throw new Refusal(`The run ${id} began with other inputs (${names}). Give the same ones, or start a new run.`);
}

export function admitEnvironment(meta: Meta, environment: Environment, history: History, budgetUsd?: number): void {
  environment.assertSufficient();
  for (const name of history.secrets) environment.secrets.reveal({ form: "secret", name });
  const model = meta.unpricedModels?.find(({ hasDollarLimit }) => hasDollarLimit || budgetUsd !== undefined);
  if (model) {
    throw new Refusal(
      `The price of ${model.name} is not known, so a budget in dollars cannot be kept.\n` +
        "Add `price: { input: …, output: … }` (dollars per million tokens) to its `llm` settings, or limit `max_tokens`.",
    );
  }
}

/** Checks `--rerun` and `--keep`, and wants one of them for each edited step that must not repeat unasked. */
export function admitEdits(meta: Meta, history: History, rerun: ReadonlySet<string>, keep: ReadonlySet<string>): void {
  for (const path of [...rerun, ...keep]) {
    if (
      history.steps.has(path) ||
      (rerun.has(path) && [...history.steps.keys()].some((ran) => ran.startsWith(`${path}/`)))
    )
      continue;
    throw new Refusal(`No step ${path} has run in this run.${didYouMean(path, history.steps.keys())}`);
  }
  if (!meta.unrepeatable) return;
  const revisions = new Map(meta.unrepeatable.map(({ path, revision }) => [path, revision]));
  for (const [path, { start, finish }] of history.steps) {
    const revision = revisions.get(patternOf(path));
    if (revision === undefined || revision === start.revision || finish?.status !== "success" || start.kind === "each")
      continue;
    if (!keep.has(path) && !enclosingPaths(path).some((outer) => rerun.has(outer))) throw changedRefusal(path);
  }
}
