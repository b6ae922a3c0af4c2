import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import { reachableFrom, routesOf } from "../../ir/routes.js";
import type { Jump, Step } from "../../ir/workflow.js";

/**
 * In Markdown a branch's arms exclude each other without a word from the author.
 * This writes out the `next` that takes the earlier arm past the later one.
 */
export function separateArms(steps: Step[], diagnostics: Diagnostics): void {
  if (!steps.some((step) => step.kind === "branch")) return;
  const routes = routesOf(steps);
  // For each position, the first `next` that the author wrote from there on.
  const joins: (Jump | undefined)[] = [];
  for (let index = steps.length - 1; index >= 0; index--) {
    const next = steps[index]?.next;
    joins[index] = next && next.to !== "fail" ? next : joins[index + 1];
  }

  for (const [index, branch] of steps.entries()) {
    const { onward, otherwise } = routes[index] ?? {};
    if (branch.kind !== "branch" || typeof onward !== "number" || typeof otherwise !== "number") continue;
    const [earlier, later] = [Math.min(onward, otherwise), Math.max(onward, otherwise)];
    const [last, other, rest] = [steps[later - 1], steps[later], steps[later + 1]];
    if (
      earlier === later ||
      !last ||
      !other ||
      last.kind === "branch" ||
      last.next ||
      routes[later - 1]?.onward !== later
    )
      continue;
    if (!reachableFrom(routes, earlier, later).has(later - 1)) continue;
    const join = joins[later];
    last.next = join ?? { to: "end", span: last.span };
    if (!join && rest) {
      const details = { last: last.id, other: other.id, rest: rest.id };
      diagnostics.add("arm-ends-early", last.span, details, {
        span: branch.span,
        label: "the arms of this branch exclude each other",
      });
    }
  }
}
