import type { Failure, RunOptions } from "../../../runtime-lib/api.js";
import type { Controls } from "../../../runtime-lib/script/controls.js";
import { LIMITS } from "../../support/limits.js";
import { simulate } from "../simulation.js";
import type { StepTable } from "../step-table.js";
import { Choices } from "./choices.js";
import { Findings, type PlannedStep } from "./findings.js";
import { Pass, SUPPOSED } from "./pass.js";
import { withSentUrl } from "./urls.js";

export interface Rehearsal {
  steps: PlannedStep[];
  /** One for each way in which they differ. */
  outputs: unknown[];
  /** A failure that no run with these inputs would get past. */
  error?: Failure;
  /** There were too many ways through the workflow to try them all. */
  isPartial: boolean;
  /** Takes the secrets out of a value. */
  redact(value: unknown): unknown;
}

/** Runs the program without its effects, as often as it takes to go both ways at each condition that is not known. */
export async function rehearse(
  controls: Controls,
  stepTable: StepTable,
  inputs: unknown,
  { answers = {}, env, skip, only }: RunOptions,
): Promise<Rehearsal> {
  const [choices, findings] = [new Choices(), new Findings(stepTable)];
  const outputs = new Map<string, unknown>();
  const rehearsal: Pick<Rehearsal, "error" | "redact"> = { redact: (value) => value };
  let passes = 0;
  let isPartial = false;
  do {
    isPartial = ++passes > LIMITS.dryRunPasses;
    if (isPartial) break;
    const host = new Pass(stepTable, controls.errors, answers, choices, findings);
    const simulation = { host, inputs, options: { answers, env, skip, only } };
    const result = await simulate(controls, stepTable, simulation, (result, { environment }) => {
      rehearsal.redact = environment.secrets.redactValue;
      return result;
    });
    if (result.status === "success") outputs.set(JSON.stringify(result.outputs), result.outputs);
    // After a choice, a failure may be one that only contradicting choices lead to.
    if (!choices.hasChosen && result.error?.name !== SUPPOSED) rehearsal.error = result.error;
  } while (choices.advance());
  const steps = Array.from(findings.steps.values(), (step) => withSentUrl(step, rehearsal.redact));
  return { ...rehearsal, steps, outputs: [...outputs.values()], isPartial };
}
