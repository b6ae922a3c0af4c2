// What the `wfc` command holds a script by. Only the scripts in its cache export this.
import { execute } from "../engine/execute.js";
import { Refusal, StepError, Waiting } from "../errors.js";
import type { Workflow } from "../workflow.js";
import { type Launch, main } from "./main.js";

export type AnyWorkflow = Workflow<unknown, unknown>;

export interface Controls {
  workflow(): Promise<AnyWorkflow>;
  execute: typeof execute;
  /** Runs the script's command line, and gives the exit code. `narrow` leaves out what the run will not need. */
  main(launch: Launch, narrow?: (workflow: AnyWorkflow) => AnyWorkflow): Promise<number>;
  /** The script has a runtime of its own, whose engine knows no other's errors. */
  errors: { Refusal: typeof Refusal; StepError: typeof StepError; Waiting: typeof Waiting };
}

/** `asCommand` is for a workflow that is set up differently when it has the process to itself. */
export function controlsOf<Inputs, Outputs>(
  load: () => Workflow<Inputs, Outputs> | Promise<Workflow<Inputs, Outputs>>,
  asCommand = load,
): Controls {
  const loaded = async (how: typeof load) => (await how()) as AnyWorkflow;
  return {
    workflow: () => loaded(load),
    execute,
    main: (launch, narrow = (whole) => whole) => main<unknown, unknown>(loaded(asCommand).then(narrow), launch),
    errors: { Refusal, StepError, Waiting },
  };
}
