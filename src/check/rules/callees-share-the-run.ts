import { allSteps } from "../../ir/walk.js";
import type { Rule } from "./rule.js";

/** A run has one place to work in. A workflow that counts on a worktree must not end up in the user's checkout. */
export const calleesShareTheRun: Rule = ({ workflow, diagnostics }) => {
  for (const step of allSteps(workflow)) {
    if (step.kind !== "call" || !step.workflow.worktree || workflow.worktree) continue;
    const owner = `the frontmatter of this workflow, though \`${step.path.text}\` works in a worktree`;
    diagnostics.add("missing-key", step.path.span, { key: "worktree", owner, sample: "true" });
  }
};
