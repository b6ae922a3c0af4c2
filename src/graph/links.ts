// The arrows between sibling steps, for Mermaid and for a run's page.
import type { Target } from "../ir/routes.js";
import type { OutlineStep } from "./outline.js";

/** A sibling by its place, or one of the two ways out. */
export type Stop = number | "end" | "fail";

export interface Link {
  from: Stop;
  to: Stop;
  label?: string;
  /** Off the main way: a fallback, a clean-up or another round. */
  isDashed?: boolean;
}

/** `kind` is that of the step that holds `steps`. */
export function linksOf(steps: readonly OutlineStep[], kind?: OutlineStep["kind"]): Link[] {
  if (kind === "parallel") return steps.flatMap(({ needs = [] }, to) => needs.map((from) => ({ from, to })));
  const count = steps.filter((step) => !step.run_on).length;
  const stopAt = (target: Target): Stop => (target === count ? "end" : target);
  const links = steps.flatMap(({ kind, next, otherwise, run_on }, from): Link[] => {
    if (run_on)
      return [{ from: "end", to: from, label: run_on === "always" ? run_on : `on ${run_on}`, isDashed: true }];
    const isBranch = kind === "branch";
    const onward = next === null ? [] : [{ from, to: stopAt(next ?? from + 1), label: isBranch ? "yes" : undefined }];
    if (otherwise === undefined) return onward;
    return [...onward, { from, to: stopAt(otherwise), label: isBranch ? "no" : "fallback", isDashed: !isBranch }];
  });
  // Where only the last step leads to the end, that goes without saying.
  const atEnd = links.filter(({ from, to }) => from === "end" || to === "end");
  return atEnd.length === 1 && atEnd[0]?.from === count - 1 && !atEnd[0].label
    ? links.filter(({ to }) => to !== "end")
    : links;
}

/** The ways out that `links` use. */
export const exitsOf = (links: readonly Link[]) =>
  (["end", "fail"] as const).filter((exit) => links.some(({ from, to }) => from === exit || to === exit));
