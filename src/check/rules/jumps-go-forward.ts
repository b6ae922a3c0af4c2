import { allSteps, jumpsOf } from "../../ir/walk.js";
import type { Step, Workflow } from "../../ir/workflow.js";
import type { Places } from "../places.js";
import type { Rule } from "./rule.js";

export const jumpsGoForward: Rule = ({ workflow, places, diagnostics }) => {
  for (const step of allSteps(workflow)) {
    for (const jump of jumpsOf(step)) {
      if (jump.to !== "step") continue;
      const target = places.byId.get(jump.id);
      const obstacle = target && obstacleBetween(step, target, places, workflow);
      if (obstacle)
        diagnostics.add(
          "invalid-jump",
          jump.span,
          { target: jump.id, ...obstacle },
          { span: target.span, label: "declared here" },
        );
      if (!target && !workflow.hasGaps?.declarations)
        diagnostics.add("unknown-step", jump.span, { name: jump.id, known: targets(places) });
    }
  }
};

function* targets({ byId }: Places): Iterable<string> {
  yield* byId.keys();
  yield* ["end", "fail"];
}

function obstacleBetween(
  step: Step,
  target: Step,
  places: Places,
  workflow: Workflow,
): { why: string; help: string } | undefined {
  const [from, to] = [places.of(step), places.of(target)];
  if (to.group && to.group !== from.group)
    return { why: `it is inside \`${to.group.id}\``, help: `Jump to \`${to.group.id}\` itself.` };
  if (from.group && to.group !== from.group) {
    return {
      why: `jumps stay inside \`${from.group.id}\``,
      help: "Jump to `end` to end this round, and let the loop's condition end the loop.",
    };
  }
  if (!to.group && to.index > workflow.steps.length)
    return { why: "it is a `run_on` step", help: "Jump to `end` or `fail`, after which it runs by itself." };
  return to.index > from.index
    ? undefined
    : { why: "jumps go forward only", help: "To repeat steps, use `retry` or a `loop`." };
}
