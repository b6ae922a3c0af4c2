import type { Access, Analysis } from "../../check/analysis.js";
import { Places } from "../../check/places.js";
import { type Route, routesOf } from "../../ir/routes.js";
import { allSteps, isTolerant, skipConditions } from "../../ir/walk.js";
import type { Group, Step, Workflow } from "../../ir/workflow.js";
import { dominates, dominatorTree, type FlowNode } from "./dominators.js";
import type { Names } from "./names.js";

/** Holds a step's outcome for the readers in one loop, sequence or workflow. */
export interface Variable {
  step: Step;
  name: string;
  /** Declared ahead with `let`, because some reader may come to it without the step having run. */
  isHoisted: boolean;
  /** The copy that holds the previous round's outcome. */
  previous?: string;
}

export interface Layout {
  routes: Route[];
  tree: Map<number, FlowNode>;
}

/** Decides which variables a workflow's program has. A step that nothing reads gets none. */
export class Variables {
  private readonly byOwner = new Map<Group | undefined, Map<Step, Variable>>();
  private readonly byStep = new Map<Step, Variable[]>();
  private readonly layouts = new Map<Group | undefined, Layout>();
  private readonly readAfterFailure = new Set<Step>();
  private readonly places: Places;

  constructor(
    private readonly workflow: Workflow,
    analysis: Analysis,
    private readonly names: Names,
  ) {
    this.places = new Places(workflow);
    for (const step of allSteps(workflow)) {
      const { group: owner, index } = this.places.of(step);
      if (step.kind === "branch" || (step.fallback && isTolerant(step)))
        this.provide({ step, owner, readerIndex: index, previousRound: false });
      if (owner?.kind === "sequence" && step.kind !== "fail")
        this.provide({ step, owner, readerIndex: owner.steps.length, previousRound: false });
    }
    for (const access of analysis.reads.values()) this.provide(access);
  }

  layoutOf(owner: Group | undefined): Layout {
    let layout = this.layouts.get(owner);
    if (!layout) {
      const routes = routesOf((owner ?? this.workflow).steps);
      layout = { routes, tree: dominatorTree(routes) };
      this.layouts.set(owner, layout);
    }
    return layout;
  }

  in(owner: Group | undefined): Variable[] {
    return [...(this.byOwner.get(owner)?.values() ?? [])];
  }

  of(step: Step): Variable[] {
    return this.byStep.get(step) ?? [];
  }

  /** Whether the step's result may be read, by itself or as part of a group's. */
  isRead(step: Step): boolean {
    const { group } = this.places.of(step);
    return this.byStep.has(step) || (group?.kind === "parallel" && this.isRead(group));
  }

  /** `isDone`: TypeScript knows that it holds a value. */
  reading({ step, owner, previousRound }: Omit<Access, "readerIndex">): { name: string; isDone: boolean } {
    const variable = this.byOwner.get(owner)?.get(step);
    if (!variable) throw new Error(`No variable holds ${step.id}.`);
    return {
      name: (previousRound && variable.previous) || variable.name,
      isDone: !variable.isHoisted && !isTolerant(step) && !this.mustSettle(step),
    };
  }

  /** Whether the step's outcome has to be stored even when its failure unwinds the program. */
  mustSettle(step: Step): boolean {
    return this.readAfterFailure.has(step) && !isTolerant(step);
  }

  private provide({ step, owner, readerIndex, previousRound }: Access): void {
    const variables = this.byOwner.get(owner) ?? new Map<Step, Variable>();
    this.byOwner.set(owner, variables);
    const groups = this.groupsBetween(step, owner);
    let variable = variables.get(step);
    if (!variable) {
      const name = this.names.value(groups.some(({ kind }) => kind === "loop") ? `last ${step.id}` : step.id);
      variable = { step, name, isHoisted: groups.length > 0 || skipConditions(step).whole !== undefined };
      variables.set(step, variable);
      this.byStep.set(step, [...this.of(step), variable]);
    }
    if (previousRound) variable.previous ??= this.names.value(`previous ${step.id}`);

    const isCleanup = !owner && readerIndex > this.workflow.steps.length;
    if (isCleanup || groups.some(isTolerant)) this.readAfterFailure.add(step);
    variable.isHoisted ||= previousRound || isCleanup || !this.isSurelyBefore(step, owner, Math.floor(readerIndex));
  }

  private isSurelyBefore(step: Step, owner: Group | undefined, readerIndex: number): boolean {
    const { tree } = this.layoutOf(owner);
    const [writer, reader] = [tree.get(this.places.of(step).index), tree.get(readerIndex)];
    // A reader that cannot be reached is not written at all.
    return !reader || (writer !== undefined && dominates(writer, reader));
  }

  private groupsBetween(step: Step, owner: Group | undefined): Group[] {
    const { group } = this.places.of(step);
    return group && group !== owner ? [group, ...this.groupsBetween(group, owner)] : [];
  }
}
