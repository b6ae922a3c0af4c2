import { allSteps } from "../../ir/walk.js";
import type { Rule } from "./rule.js";

export const stepIdsAreUnique: Rule = ({ workflow, places, diagnostics }) => {
  for (const step of allSteps(workflow)) {
    const first = places.byId.get(step.id);
    if (first && first !== step)
      diagnostics.add(
        "duplicate-name",
        step.span,
        { what: "step", name: step.id },
        { span: first.span, label: "first named here" },
      );
  }
};
