// The host of `wfc assemble`: the steps before the target run, and the run then waits, for good, at the target.
import type { Task } from "../../../runtime-lib/engine/action.js";
import type { Facility } from "../../../runtime-lib/engine/facility.js";
import type { Host, Work } from "../../../runtime-lib/engine/host.js";
import type { AnyWorkflow, Controls } from "../../../runtime-lib/script/controls.js";
import { agentOf } from "../../builtins/agent-steps.js";
import type { Step } from "../../ir/workflow.js";
import { isCleanup, lineageOf, type Place, type StepTable } from "../step-table.js";

export class Assembly implements Host {
  /** What the target would have been given, without secrets. */
  found?: { path: string; inputs: unknown };
  /** The tasks that have run in this process. */
  readonly ran: { path: string; kind: string }[] = [];
  private readonly mayRun: Set<Place>;

  /** `path` may name one item or round of the target. Otherwise it is the first. */
  constructor(
    private readonly stepTable: StepTable,
    private readonly target: Place,
    private readonly path: string,
    private readonly errors: Controls["errors"],
  ) {
    this.mayRun = placesBefore(target, stepTable, path.includes("["));
  }

  /** Those that may do their work. The target does so only in the rounds before the one that is wanted. */
  get workingSteps(): Step[] {
    const places = [...this.mayRun].filter((place) => place !== this.target || this.path.includes("]/"));
    const around = lineageOf(this.target.parent);
    // A clean-up runs only if a step before the target fails.
    const mayFail = places.some((place) => !around.includes(place) && !lineageOf(place).some(isCleanup));
    return mayFail ? places.map(({ step }) => step) : [];
  }

  /** The keys, agent CLIs and servers of the target, and of what follows it, are not asked for. */
  narrow = ({ meta, body, facilities }: AnyWorkflow): AnyWorkflow => {
    const steps = this.workingSteps;
    const providers = new Set(steps.map(providerOf));
    const used = new Set(steps.map(facilityOf));
    const lenient = (facility: Facility) =>
      facility.isFor && !used.has(facility.isFor) ? { ...facility, admit: undefined } : facility;
    return {
      meta: { ...meta, keys: meta.keys?.filter(({ provider }) => providers.has(provider)) },
      body,
      facilities: () => facilities?.().map(lenient) ?? [],
    };
  };

  adapt<T>(path: string, work: Work<T>): Work<T> {
    const { action, options } = work;
    const place = this.stepTable.at(path);
    if (!place || this.found || !this.mayRun.has(place)) throw this.pause();
    if ("enter" in action) return work;
    const isMeant = place === this.target && (!this.path.includes("[") || this.path === path);
    if (!isMeant || action.kind === "invalid") {
      // Another item of the target's own fan-out is nothing that it waits for.
      if (place === this.target && path.endsWith("]") && action.kind !== "invalid") throw this.pause();
      const perform: Task<T>["perform"] = (attempt) => {
        this.ran.push({ path, kind: action.kind });
        return action.perform(attempt);
      };
      return { action: { ...action, perform }, options };
    }
    const perform: Task<T>["perform"] = ({ environment }) => {
      this.found ??= { path, inputs: environment.secrets.redactValue(action.inputs) };
      throw this.pause();
    };
    return { action: { ...action, effect: "none", perform }, options: {} };
  }

  private pause(): Error {
    return new this.errors.Waiting([]);
  }
}

/** Whose key the step uses: a model's maker, or the service that a tool's name begins with. */
function providerOf(step: Step): string | undefined {
  if (step.kind === "llm") return step.model.provider.text;
  return step.kind === "tool" ? step.tool.text.split(".")[0] : undefined;
}

function facilityOf(step: Step): string | undefined {
  if (agentOf(step)) return "agent";
  return step.kind === "tool" ? step.tool.binding?.origin.kind : undefined;
}

/** With `inLaterRound`, the rest of a loop's body comes before the target too. */
function placesBefore(target: Place, { places }: StepTable, inLaterRound: boolean): Set<Place> {
  const around = lineageOf(target);
  const earlier = new Set<Step>(around.flatMap((place) => stepsBefore(place, inLaterRound)));
  const isBefore = (place: Place) =>
    around.includes(place) || lineageOf(place).some((outer) => earlier.has(outer.step) && isSibling(outer));
  const isSibling = ({ parent }: Place) => parent === undefined || around.includes(parent);
  return new Set(places.filter(isBefore));
}

function stepsBefore({ step, parent, workflow }: Place, inLaterRound: boolean): Step[] {
  const group = parent && "steps" in parent.step ? parent.step : undefined;
  if (group?.kind === "loop" && inLaterRound) return group.steps;
  if (group?.kind === "parallel") {
    const byId = new Map(group.steps.map((sibling) => [sibling.id, sibling]));
    const needed = new Set([step]);
    for (const { needs = [] } of needed) for (const { text } of needs) needed.add(byId.get(text) ?? step);
    return [...needed].slice(1);
  }
  const steps = group?.steps ?? workflow.steps;
  // If a step before it fails, the workflow's clean-up has to run as usual.
  const cleanups = group ? [] : workflow.cleanups.filter(({ on }) => on !== "success").map((cleanup) => cleanup.step);
  return [...(steps.includes(step) ? steps.slice(0, steps.indexOf(step)) : steps), ...cleanups];
}
