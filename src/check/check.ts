import type { Diagnostics } from "../diagnostics/diagnostics.js";
import { ANY, mapLeaves, type Type } from "../ir/types.js";
import { withCallees } from "../ir/walk.js";
import type { Step, Workflow } from "../ir/workflow.js";
import { LIMITS, LimitExceeded } from "../support/limits.js";
import { withoutWastedOptimising } from "../support/optimiser.js";
import type { Analyses, Analysis } from "./analysis.js";
import { describeSteps } from "./mentions.js";
import { runPass } from "./pass.js";
import { Places } from "./places.js";
import { wholeResult } from "./results.js";
import { RULES } from "./rules/index.js";
import type { Pass } from "./scope.js";

/** Checks a workflow and all that it calls. */
export async function checkWorkflow(root: Workflow, diagnostics: Diagnostics): Promise<Analyses> {
  const analyses = new Map<Workflow, Analysis>();
  for (const workflow of withCallees(root)) {
    try {
      const { analysis, places, diagnostics: found } = await analyse(workflow, analyses, diagnostics);
      diagnostics.addAll(found);
      for (const rule of RULES)
        await withoutWastedOptimising(workflow.span.source, () => rule({ workflow, analysis, places, diagnostics }));
      analyses.set(workflow, analysis);
      if (diagnostics.mentions) describeSteps(diagnostics.mentions, workflow, analysis);
    } catch (error) {
      // A decision diagram is as deep as it has atoms, so the stack can give out before the count does.
      if (!(error instanceof LimitExceeded || error instanceof RangeError)) throw error;
      diagnostics.add("limit-exceeded", workflow.span, {
        what: `conditions that combine in more than ${LIMITS.flowStates} ways`,
      });
    }
  }
  return analyses;
}

/** One pass collects the transforms, TypeScript checks them in a batch, and a second pass uses what it inferred. */
async function analyse(workflow: Workflow, callees: Analyses, diagnostics: Diagnostics): Promise<Pass> {
  const places = new Places(workflow);
  const pass = (earlier?: Pick<Pass, "inferred" | "known">) =>
    withoutWastedOptimising(workflow.span.source, () =>
      runPass(workflow, places, callees, diagnostics.mentions, earlier),
    );
  const first = pass();
  const inferred =
    first.transforms.length > 0
      ? (await import("./transforms/check-transforms.js")).checkTransforms(first.transforms, diagnostics)
      : new Map<Step, Type>();
  if (!first.isIncomplete) return first;

  const known = new Map<Step, Type>();
  for (const [step, { result }] of first.analysis.steps) {
    const own = inferred.get(step);
    known.set(
      step,
      own ? wholeResult(step, own) : mapLeaves(result, (leaf) => (leaf.kind === "deferred" ? ANY : leaf)),
    );
  }
  return pass({ inferred, known });
}
