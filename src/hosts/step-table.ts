// A workflow's steps by the paths that they have in a run. Hosts look up what a step is here; none runs it from here.
import { didYouMean } from "../../runtime-lib/nearest.js";
import { patternOf } from "../../runtime-lib/paths.js";
import type { Analysis } from "../check/analysis.js";
import { prefixWithin, stepsWithin, topLevelSteps } from "../ir/walk.js";
import type { Step, Workflow } from "../ir/workflow.js";
import type { Checked } from "../pipeline/compile.js";

export interface Place {
  /** Its path without items and rounds: `fix/verify`. */
  name: string;
  step: Step;
  /** The workflow that it is written in. */
  workflow: Workflow;
  analysis: Analysis;
  parent?: Place;
}

export const nameOf = (path: string): string => patternOf(path).replaceAll("[]", "");

export class StepTable {
  /** In the order of the file, each group and call before the steps in it. */
  readonly places: Place[] = [];
  readonly workflow: Workflow;
  private readonly byName = new Map<string, Place>();

  constructor({ workflow: root, analyses }: NonNullable<Checked["typed"]>) {
    this.workflow = root;
    const add = (steps: Step[], workflow: Workflow, prefix: string, parent?: Place) => {
      for (const step of steps) {
        const place = { name: prefix + step.id, step, workflow, analysis: analyses.get(workflow) as Analysis, parent };
        this.places.push(place);
        this.byName.set(nameOf(place.name), place);
        const home = step.kind === "call" ? step.workflow : workflow;
        add(stepsWithin(step), home, prefixWithin(step.kind, prefix, place.name), place);
      }
    };
    add(topLevelSteps(root), root, "");
  }

  at(path: string): Place | undefined {
    return this.byName.get(nameOf(path));
  }

  /** The steps that a user may mean by a path, or by an ID alone. */
  find(key: string): Place[] {
    const exact = this.at(key);
    return exact ? [exact] : this.places.filter(({ step }) => step.id === key);
  }

  /** A sentence that begins with a space, or nothing. */
  suggest(key: string): string {
    return didYouMean(nameOf(key), new Set(this.places.flatMap(({ name, step }) => [name, step.id])));
  }
}

/** The place and all around it, from the inside out. */
export function lineageOf(place: Place | undefined): Place[] {
  return place ? [place, ...lineageOf(place.parent)] : [];
}

export const isCleanup = ({ step, workflow }: Place): boolean =>
  workflow.cleanups.some((cleanup) => cleanup.step === step);
