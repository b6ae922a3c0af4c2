// `--reuse-from`: results taken from an earlier run.
import type { RunOptions } from "../api.js";
import type { Recorded } from "../journal/history.js";
import { Payloads } from "../journal/payloads.js";
import { DEFAULT_RUNS_FOLDER, existingRunFolder, readHistory } from "../journal/runs.js";
import type { Secrets } from "../secrets.js";
import type { Outcome } from "./outcome.js";
import type { TaskStep } from "./run-task.js";

export function openDonor(
  { reuseFrom, runsDir = DEFAULT_RUNS_FOLDER }: RunOptions,
  secrets: Secrets,
): Recorded | undefined {
  if (reuseFrom === undefined) return undefined;
  const folder = existingRunFolder(runsDir, reuseFrom);
  const history = readHistory(folder);
  secrets.assertSet(history.secrets);
  const payloads = new Payloads(folder, secrets);
  return { history, unpack: (packed) => payloads.unpack(packed) };
}

/** A person's answer counts only for the run it was given to, and a clean-up only for the run it followed. */
export function reuse<T>(step: TaskStep<T>): Outcome<T> | undefined {
  const { donor, seeds } = step.session;
  if (seeds?.has(step.path) && !step.past) {
    step.start(1);
    return step.succeed(seeds.get(step.path) as T, "done earlier");
  }
  if (!donor || step.past || step.options.cache === false || step.options.rerun) return undefined;
  if (step.action.kind === "gate" || step.scope.position.endedAt !== undefined) return undefined;
  const past = donor.history.steps.get(step.path);
  if (past?.finish?.status !== "success" || !step.matches(past, donor)) return undefined;
  const value = donor.unpack(past.finish.outputs) as T;
  step.start(1);
  return step.succeed(value, "reused");
}
