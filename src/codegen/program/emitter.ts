import type { Analysis } from "../../check/analysis.js";
import type { Step, Workflow } from "../../ir/workflow.js";
import type { ProgramModule } from "./module.js";
import type { Variables } from "./variables.js";

/** What the code of one workflow is written with. */
export interface Emitter {
  module: ProgramModule;
  workflow: Workflow;
  analysis: Analysis;
  variables: Variables;
  /** The constants that hold the workflows it calls. */
  callees: ReadonlyMap<Workflow, string>;
  /** The type of a step's result. */
  typeOf(step: Step): string;
  /** The type of the result for one item of a fan-out; otherwise the same as `typeOf`. */
  ownTypeOf(step: Step): string;
  /** The name of the constant that holds `const`. */
  constants(): string;
  /** The step, or loop condition, that a `file()` in the code is read for. */
  reader: string;
  /** For a dry run: how a condition that is not known goes, where it must not be tried both ways. */
  assumed?: string;
  /** The code is for a URL, in which values have to stay text. */
  inUrl?: boolean;
  /** The items of the innermost fan-out may be `null`. */
  nullableItem?: boolean;
}
