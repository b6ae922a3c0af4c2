import type { Note } from "../diagnostics/diagnostics.js";
import { jumpsOf, topLevelSteps } from "../ir/walk.js";
import type { Group, Step, StepOf, Workflow } from "../ir/workflow.js";
import type { Access } from "./analysis.js";

/** A point among a group's steps, or, without a group, among the workflow's. */
export interface Place {
  group: Group | undefined;
  index: number;
}

export interface Barrier {
  why: string;
  help: string;
  note?: Note;
}

/** Where each step stands, and so which steps can read which. */
export class Places {
  readonly byId = new Map<string, Step>();
  /** Names of several steps, so that a read of one could mean any. */
  readonly repeatedIds = new Set<string>();
  /** For a step of a `parallel`, the siblings that are known to wait for it. Keeps a long chain of needs linear. */
  private readonly waitingFor = new Map<Step | undefined, Set<Step | undefined>>();
  /** The position of each group's first step that jumps. */
  private readonly firstJumps = new Map<Group | undefined, number>();
  private readonly places = new Map<Step, Place>();

  constructor(workflow: Workflow) {
    // The place between the main steps and the `run_on` steps is that of `output`.
    const visit = (steps: Step[], group: Group | undefined) => {
      for (const [index, step] of steps.entries()) {
        if (this.byId.has(step.id)) this.repeatedIds.add(step.id);
        else this.byId.set(step.id, step);
        this.places.set(step, { group, index: group || index < workflow.steps.length ? index : index + 1 });
        if (!this.firstJumps.has(group) && jumpsOf(step).length > 0) this.firstJumps.set(group, index);
        if ("steps" in step) visit(step.steps, step);
      }
    };
    visit(topLevelSteps(workflow), undefined);
  }

  of(step: Step): Place {
    return this.places.get(step) ?? { group: undefined, index: 0 };
  }

  /** How a reader at `reader` gets at `step`, or why it cannot. */
  access(reader: Place, step: Step): Access | Barrier {
    const [from, to] = [this.outward(reader), this.outward(this.of(step))];
    const depth = to.findIndex(({ group }) => from.some((place) => place.group === group));
    const common = to[depth]?.group;
    const shared = from.slice(from.findIndex(({ group }) => group === common));
    const [ours, theirs] = [shared[0]?.index ?? 0, to[depth]?.index ?? 0];

    const fanOut = to.slice(0, depth).findLast(({ group }) => group?.kind === "sequence")?.group;
    if (fanOut)
      return {
        why: `it runs once for each item of \`${fanOut.id}\``,
        help: `Read \`steps.${fanOut.id}\`, which has a \`${step.id}\` for each item.`,
      };
    if (common?.kind === "parallel" && ours !== theirs && !this.needs(common, ours, theirs)) {
      return {
        why: `it runs at the same time, in \`${common.id}\``,
        help: `Add \`needs: [${common.steps[theirs]?.id}]\` to wait for it.`,
      };
    }

    const isEarlier = common?.kind === "parallel" ? ours !== theirs : theirs < ours;
    const owner = shared.find(({ group }) => group?.kind !== "parallel");
    if (owner && (isEarlier || owner.group?.kind === "loop")) {
      return { step, owner: owner.group, readerIndex: owner.index, previousRound: !isEarlier };
    }
    if (ours === theirs)
      return {
        why: "it has not finished yet",
        help: "Read an earlier step. In `verify`, the step's own result is `result`.",
      };
    return {
      why: "it runs later",
      help: `Move \`${step.id}\` up, or read an earlier step.`,
      note: { span: step.span, label: "declared here" },
    };
  }

  /** Whether nothing in `loop` can pass over `step`. */
  runsEveryRound(step: Step, loop: Group): boolean {
    const { group, index } = this.of(step);
    return group === loop && !step.skipIf && index <= (this.firstJumps.get(loop) ?? index);
  }

  /** The place, and those of all groups around it. */
  private outward(place: Place): Place[] {
    return place.group ? [place, ...this.outward(this.of(place.group))] : [place];
  }

  private needs({ steps }: StepOf<"parallel">, from: number, to: number): boolean {
    const [reader, needed] = [steps[from], steps[to]];
    const waiting = this.waitingFor.get(needed) ?? new Set([needed]);
    this.waitingFor.set(needed, waiting);
    const waitedFor = new Set([reader]);
    for (const step of waitedFor) {
      if (waiting.has(step)) return Boolean(waiting.add(reader));
      for (const { text } of step?.needs ?? []) waitedFor.add(this.byId.get(text));
    }
    return false;
  }
}
