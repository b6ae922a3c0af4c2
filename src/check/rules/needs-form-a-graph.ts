import { startOrder } from "../../ir/routes.js";
import { allSteps } from "../../ir/walk.js";
import type { Step } from "../../ir/workflow.js";
import type { Rule } from "./rule.js";

export const needsFormAGraph: Rule = ({ workflow, places, diagnostics }) => {
  for (const group of allSteps(workflow)) {
    if (group.kind !== "parallel" || workflow.hasGaps?.flow) continue;
    const siblings = new Map(group.steps.map((step) => [step.id, step]));
    for (const { text, span } of group.steps.flatMap((step) => step.needs ?? [])) {
      if (!places.byId.has(text)) diagnostics.add("unknown-step", span, { name: text, known: siblings.keys() });
      else if (!siblings.has(text)) {
        const help = `Steps before \`${group.id}\` have already run, and need no \`needs\`.`;
        diagnostics.add("invalid-needs", span, { message: `\`${text}\` is not a step of \`${group.id}\`.`, help });
      }
    }

    for (const { id } of startOrder(group.steps)) siblings.delete(id);
    // Each step that is left waits for another that is left, so following them leads into a circle.
    const blocker = (step: Step) => step.needs?.find(({ text }) => siblings.has(text));
    const trail = new Set<Step>();
    let [step] = siblings.values();
    for (; step && !trail.has(step); step = siblings.get(blocker(step)?.text ?? "")) trail.add(step);
    const need = step && blocker(step);
    if (!step || !need) continue;
    const circle = [...[...trail].slice([...trail].indexOf(step)), step].map(({ id }) => id).join(" → ");
    diagnostics.add("invalid-needs", need.span, {
      message: `These steps wait for one another: ${circle}.`,
      help: "Remove one of these needs.",
    });
  }
};
