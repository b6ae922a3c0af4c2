// What the checker finds out about a workflow. With the IR itself, this is the typed IR that codegen reads.
import type { Command, Expression } from "../ir/expressions.js";
import type { Type } from "../ir/types.js";
import type { Group, Step, Workflow } from "../ir/workflow.js";
import type { ShellScript } from "../shell/compile.js";

export interface ExpressionFacts {
  type: Type;
  /** `unchecked`: it is taken to be there, but only a run can tell, as for `files[3]`. */
  presence: "sure" | "maybe" | "unchecked";
}

export const METADATA = [
  "status",
  "error",
  "attempts",
  "inputs",
  "outputs",
  "started_at",
  "finished_at",
  "result_path",
  "artifact_path",
  "failures",
] as const;
export type Metadata = (typeof METADATA)[number];

/** How a reader gets at a step. */
export interface Access {
  step: Step;
  /** The innermost loop or sequence around both of them. Absent for the workflow itself. */
  owner: Group | undefined;
  /** Where in the owner's steps the reader is. */
  readerIndex: number;
  previousRound: boolean;
}

export interface StepFacts {
  result: Type;
  /** The result for one item of a fan-out; otherwise the same as `result`. */
  ownResult: Type;
}

export interface Analysis {
  expressions: Map<Expression, ExpressionFacts>;
  /** By the `steps.id` expression, or by the member expression that reads metadata. */
  reads: Map<Expression, Access & { metadata?: Metadata }>;
  steps: Map<Step, StepFacts>;
  scripts: Map<Command, ShellScript>;
  outputs: Type;
}

export type Analyses = ReadonlyMap<Workflow, Analysis>;
