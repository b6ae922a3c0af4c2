import type { Step, StepOf } from "../../../ir/workflow.js";
import { loseField, type StepField } from "../../shared/losses.js";
import type { Conversion } from "../../writer.js";
import type { StepType } from "../context.js";
import type { Output } from "../output.js";

export const NO_SUCH_SETTING = "Relayflows has no such setting.";

/** Keys and values as the file will have them. Those that are `undefined` are left out. */
export type Keys = Record<string, unknown>;

/** A step of the spec, as later steps know it. */
export interface Written {
  name: string;
  type: StepType;
  keys: Keys;
  /** Absent if its result in the IR is not the one that the spec gives it. */
  output?: Output;
}

/** A step on its way into the spec. */
export interface Draft<Kind extends Step = StepOf<"shell" | "agent">> {
  step: Kind;
  type: StepType;
  conversion: Conversion;
  needs: Step[];
  /** The steps above it, by their ids in the IR. */
  earlier: ReadonlyMap<string, Written>;
  /** The fields that have been written or reported. All others are reported at the end. */
  settled: StepField[];
}

export type CommandDraft = Draft<StepOf<"shell">>;
export type AgentDraft = Draft<StepOf<"agent">>;

export function loseSetting({ step, conversion }: Draft, field: StepField, why: string): undefined {
  loseField(conversion.lose, step, field, why);
  return undefined;
}
