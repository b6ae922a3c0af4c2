// Sequences and nested parallel groups as one graph, for formats that order steps only by their dependencies.
import { startOrder } from "../../ir/routes.js";
import type { Step, StepOf } from "../../ir/workflow.js";

export interface Graph {
  /** The steps that are kept, in the order of the file, each with those that must end before it starts. */
  needs: Map<Step, Step[]>;
  /** The groups that were dissolved. Whatever else they say is the writer's to write or to lose. */
  groups: StepOf<"parallel" | "sequence">[];
  /** The kept steps that no other waits for. */
  last: Step[];
}

/**
 * `keeps` is asked once about each step that is no dissolved group, in the order of the file. Those that wait for a
 * step which is not kept wait for what it waited for. A group with a fan-out is not dissolved, and neither is a loop.
 */
export function graphOf(sequence: Step[], keeps: (step: Step) => boolean): Graph {
  const needs: Graph["needs"] = new Map();
  const groups: Graph["groups"] = [];
  const collect = (step: Step): void => {
    if (isPlainGroup(step)) {
      groups.push(step);
      step.steps.forEach(collect);
    } else if (keeps(step)) needs.set(step, []);
  };
  sequence.forEach(collect);

  /** Gives the kept steps that have ended when `step` has. */
  const link = (before: Step[], step: Step): Step[] => {
    if (isPlainGroup(step)) return step.kind === "sequence" ? step.steps.reduce(link, before) : linkAll(before, step);
    if (!needs.has(step)) return before;
    needs.set(step, before);
    return [step];
  };
  const linkAll = (before: Step[], { steps }: StepOf<"parallel">): Step[] => {
    const ends = new Map<string, Step[]>();
    const endsOf = (ids: string[]) => (ids.length > 0 ? [...new Set(ids.flatMap((id) => ends.get(id) ?? []))] : before);
    const idsNeededBy = (step: Step) => (step.needs ?? []).map(({ text }) => text);
    for (const step of startOrder(steps)) ends.set(step.id, link(endsOf(idsNeededBy(step)), step));
    const needed = new Set(steps.flatMap(idsNeededBy));
    return endsOf(steps.map(({ id }) => id).filter((id) => !needed.has(id)));
  };
  return { needs, groups, last: sequence.reduce(link, []) };
}

function isPlainGroup(step: Step): step is StepOf<"parallel" | "sequence"> {
  return (step.kind === "parallel" || step.kind === "sequence") && !step.fanOut;
}
