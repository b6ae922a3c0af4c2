import type { RunOptions } from "../api.js";
import { Refusal } from "../errors.js";
import type { Recorded } from "../journal/history.js";
import { didYouMean } from "../nearest.js";
import { conform } from "../validator.js";
import { equal, field, isRecord } from "../values.js";
import type { Meta } from "../workflow.js";

type Inputs = Record<string, unknown>;

/** Gives the inputs with their defaults filled in, or refuses them. */
export function admitInputs(meta: Meta, given: unknown): Inputs {
  const inputs = given ?? {};
  if (!isRecord(inputs)) throw new Refusal("The inputs must be a JSON object.");
  const names = meta.inputs.map((input) => input.name);
  const unknown = Object.keys(inputs).find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const hint = didYouMean(unknown, names) || ` The inputs are: ${names.join(", ") || "none"}.`;
    throw new Refusal(`This workflow has no input "${unknown}".${hint}`);
  }
  return conform(inputs, meta.validateInputs, (problems) => new Refusal(`Bad inputs: ${problems}. See --help.`));
}

/** A run keeps the inputs it began with. */
export function inputsOfRun(meta: Meta, id: string, run: Recorded, given: unknown, { resume }: RunOptions): Inputs {
  const { header } = run.history;
  if (!header) {
    // Defaults must not stand in for inputs that were given and lost.
    if (resume === undefined || given !== undefined || meta.inputs.length === 0) return admitInputs(meta, given);
    throw new Refusal(`The run ${id} ended before its inputs were recorded. Start it again with --run-id.`);
  }
  if (header.workflow !== meta.name) throw new Refusal(`The run ${id} belongs to the workflow ${header.workflow}.`);

  // The workflow may have lost an input, or gained one with a default, since the run began.
  const declared = (inputs: unknown) => Object.fromEntries(meta.inputs.map(({ name }) => [name, field(inputs, name)]));
  const kept = admitInputs(meta, declared(run.unpack(header.inputs)));
  // `--run-id` repeats a whole command line, where leaving an input out means its default.
  const isWhole = resume === undefined && (given !== undefined || meta.inputs.every((input) => !input.required));
  const claimed = isWhole ? declared(admitInputs(meta, given)) : (given ?? {});
  const changed = Object.entries(claimed).flatMap(([name, value]) => (equal(value, field(kept, name)) ? [] : name));
  if (changed.length === 0) return kept;
  throw new Refusal(
    `The run ${id} began with other inputs (${changed.join(", ")}). Give the same ones, or start a new run.`,
  );
}
