import type { StepField } from "../../shared/losses.js";

/** Part of a YAML mapping. What is `undefined` is left out. */
export type Keys = Record<string, unknown>;

/** A node before that which it shares with others has moved under `defaults`. */
export interface Draft {
  keys: Keys;
  /** How an agent is run. */
  cascade?: Keys;
  /** Only those that make a difference to the node. */
  settings?: Keys;
  /** The fields of the step that these say. */
  written: StepField[];
}
