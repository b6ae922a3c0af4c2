// The checker's state while it walks one workflow.
import type { Diagnostics } from "../diagnostics/diagnostics.js";
import type { Expression, Variable } from "../ir/expressions.js";
import type { Primitive, Type } from "../ir/types.js";
import type { Step, StepOf, Workflow } from "../ir/workflow.js";
import type { Analyses, Analysis } from "./analysis.js";
import type { Comparisons } from "./comparisons.js";
import type { Condition, Conditions } from "./conditions.js";
import type { Place, Places } from "./places.js";

/** A case in which an expression has no value. */
export interface Gap {
  when: Condition;
  /** `step`: a step has no result. `blank`: an error that did not happen, which may read as empty text. */
  cause: "step" | "optional" | "null" | "blank";
  /** The part that is missing, and the longest read through it. */
  missing: Expression;
  read: Expression;
  /** Absent if the step and the jumps around it tell. */
  why: string | undefined;
}

/** What is known about an expression's value. */
export interface Value {
  /** Without `null`, which counts as a gap. */
  type: Type;
  /** The same for expressions that have the same value, so that a repeated condition is recognised. */
  key: string;
  present: Condition;
  /** Only those that can happen where the expression stands. */
  gaps: Gap[];
  /** Its type is a promise that no validator has checked. */
  unchecked?: boolean;
  /** A length or an index. */
  isCount?: boolean;
  truthy?: Condition;
  /** When it equals `literal`, if more is known than its type tells. */
  equals?(literal: Primitive): Condition;
}

/** When a step has run, and how. */
export interface StepState {
  type: Type;
  ran: Condition;
  failed: Condition;
  hasResult: Condition;
  /** Why it may have no result, if neither it nor the jumps around it tell. */
  why: string | undefined;
  unchecked?: boolean;
  matched?: Condition;
}

export interface TransformJob {
  step: StepOf<"transform">;
  input: Type | undefined;
  /** Its name in the TypeScript program that checks it. */
  name: string;
}

/** One walk over a workflow. A second one follows if the first met a type that was not known yet. */
export interface Pass {
  workflow: Workflow;
  callees: Analyses;
  places: Places;
  conditions: Conditions;
  comparisons: Comparisons;
  diagnostics: Diagnostics;
  analysis: Analysis;
  inputs: Value;
  constants: Value;
  states: Map<Step, StepState>;
  transforms: TransformJob[];
  /** What TypeScript inferred for the transforms of the first pass. */
  inferred?: ReadonlyMap<Step, Type>;
  /** The results of steps in the first pass, for a step that reads a later one of its loop. */
  known?: ReadonlyMap<Step, Type>;
  isIncomplete: boolean;
}

/** Where an expression stands. */
export interface Scope {
  pass: Pass;
  place: Place;
  /** What holds whenever control is here. */
  context: Condition;
  variables: Partial<Record<Variable, Value>>;
  /** In a `run_on` step: when the main steps have failed. */
  hasFailed?: Condition;
}

export const assuming = (scope: Scope, condition: Condition): Scope => ({
  ...scope,
  context: scope.pass.conditions.and(scope.context, condition),
});
