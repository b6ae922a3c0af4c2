import { reachableFrom, routesOf } from "../../ir/routes.js";
import { allSteps } from "../../ir/walk.js";
import type { Rule } from "./rule.js";

export const stepsAreReachable: Rule = ({ workflow, diagnostics }) => {
  if (workflow.hasGaps?.flow) return;
  const bodies = allSteps(workflow).flatMap((step) =>
    step.kind === "loop" || step.kind === "sequence" ? [step.steps] : [],
  );
  for (const steps of [workflow.steps, ...bodies]) {
    const reached = reachableFrom(routesOf(steps), 0);
    for (const [index, step] of steps.entries()) {
      // One warning speaks for a whole stretch.
      if (!reached.has(index) && reached.has(index - 1))
        diagnostics.add("unreachable-step", step.span, { step: step.id });
    }
  }
};
