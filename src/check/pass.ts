import { Diagnostics } from "../diagnostics/diagnostics.js";
import type { Mentions } from "../diagnostics/mentions.js";
import { objectOf, typeOfValue } from "../ir/types.js";
import type { Workflow } from "../ir/workflow.js";
import type { Analyses } from "./analysis.js";
import { requireFields } from "./arguments.js";
import { Comparisons } from "./comparisons.js";
import { ALWAYS_HOLDS, type Condition, Conditions } from "./conditions.js";
import { evaluate } from "./evaluate.js";
import { allowForFailure, checkSequence, checkStep } from "./flow.js";
import type { Places } from "./places.js";
import type { Pass, Scope } from "./scope.js";
import { sure } from "./values.js";

/** Walks the whole workflow once. */
export function runPass(
  workflow: Workflow,
  places: Places,
  callees: Analyses,
  mentions: Mentions | undefined,
  earlier: Pick<Pass, "inferred" | "known"> = {},
): Pass {
  const conditions = new Conditions();
  const pass: Pass = {
    workflow,
    places,
    callees,
    conditions,
    comparisons: new Comparisons(conditions),
    diagnostics: new Diagnostics(mentions),
    analysis: { expressions: new Map(), reads: new Map(), steps: new Map(), scripts: new Map(), outputs: objectOf({}) },
    inputs: sure(workflow.inputs.type, "inputs"),
    constants: sure(typeOfValue(workflow.constants), "const"),
    states: new Map(),
    transforms: [],
    isIncomplete: false,
    ...earlier,
  };
  const start: Scope = {
    pass,
    place: { group: undefined, index: workflow.steps.length },
    context: ALWAYS_HOLDS,
    variables: { item: undefined, index: undefined, result: undefined },
    hasFailed: undefined,
  };
  const succeeded = checkSequence(start, workflow.steps, undefined);
  checkOutput({ ...start, context: succeeded });
  for (const read of mentions?.looseReads.get(workflow.span.source) ?? [])
    evaluate({ ...start, context: succeeded }, read);
  checkCleanups(start, succeeded);
  return pass;
}

function checkOutput(scope: Scope): void {
  const { workflow, analysis } = scope.pass;
  const { output, outputs, hasGaps } = workflow;
  const given = output ?? { kind: "object", entries: [], span: outputs?.span ?? workflow.span };
  const isChecked = outputs && !hasGaps?.declarations;
  const receiver = {
    owner: output ? "The workflow" : "An `output` block is missing: the workflow",
    what: "output",
    isClosed: true,
  };
  const { type } = isChecked ? requireFields(scope, given, outputs.type, receiver) : evaluate(scope, given);
  analysis.outputs = outputs?.type ?? type;
}

function checkCleanups(start: Scope, succeeded: Condition): void {
  const { workflow, conditions, places } = start.pass;
  if (workflow.cleanups.length === 0) return;
  const hasFailed = conditions.atom("the run failed");
  allowForFailure(start, workflow.steps, hasFailed, "the run may fail before it, or in it");
  const contexts = {
    success: conditions.unless(succeeded, hasFailed),
    failure: hasFailed,
    always: conditions.or(succeeded, hasFailed),
  };
  for (const { on, step } of workflow.cleanups)
    checkStep({ ...start, place: places.of(step), context: contexts[on], hasFailed }, step, true);
}
