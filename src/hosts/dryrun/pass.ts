// One way through a workflow, with placeholders for all that a step would find out.
import type { Action, Task } from "../../../runtime-lib/engine/action.js";
import type { Work } from "../../../runtime-lib/engine/host.js";
import { holdsUnknown, placeholder } from "../../../runtime-lib/placeholders.js";
import type { RehearsalHost } from "../../../runtime-lib/rehearsal.js";
import type { Controls } from "../../../runtime-lib/script/controls.js";
import { placeholderLabel } from "../../ir/placeholder-label.js";
import { ANY } from "../../ir/types.js";
import { harmless, onlyComputes } from "../simulation.js";
import { isCleanup, nameOf, type Place, type StepTable } from "../step-table.js";
import type { Choices } from "./choices.js";
import type { Findings } from "./findings.js";

/** The name of a failure that is only supposed, to see what would follow it. */
export const SUPPOSED = "SupposedFailure";

export class Pass implements RehearsalHost {
  readonly simulates = true;
  private readonly assumed = new Set<string>();

  constructor(
    private readonly stepTable: StepTable,
    private readonly errors: Controls["errors"],
    private readonly answers: Record<string, unknown>,
    private readonly choices: Choices,
    private readonly findings: Findings,
  ) {}

  adapt<T>(path: string, work: Work<T>): Work<T> {
    const place = this.stepTable.at(path) as Place;
    const { action } = work;
    this.findings.visit(place, path, action);
    // Checks judge what the work gives, and no attempt could do better than the first.
    const options = { ...work.options, verify: undefined, retry: 0 };
    const { action: calm, ...rest } = harmless({ action, options }, this.standIn(path, place, action));
    if (!("enter" in calm)) return { action: calm, ...rest };
    const enter: typeof calm.enter = async (scope) => {
      const value = await calm.enter(scope);
      if (this.isSupposedToFail(place, calm)) throw this.supposedFailure(place);
      return this.assumed.has(place.name) ? unknownResult<T>(place, calm) : value;
    };
    return { action: { ...calm, enter }, ...rest };
  }

  read(_: string, name: string, fromDisk: () => string): string {
    try {
      return fromDisk();
    } catch {
      return placeholder(`file(${JSON.stringify(name)}): string`); // A step before may be about to write it.
    }
  }

  decide(path: string, source: string, known: boolean | undefined): boolean {
    const place = this.placeOfReader(path);
    if (place) this.findings.condition(place, source, known);
    // The same question gets the same answer all over one workflow.
    return known ?? this.choices.choose(`${place?.workflow.span.source.path ?? ""} ${source}`);
  }

  assume(path: string, source: string): void {
    const place = this.placeOfReader(path);
    if (!place) return;
    this.assumed.add(place.name);
    this.findings.assumption(place, source);
  }

  /** A loop's conditions are read at `loop[0]/$condition`. */
  private placeOfReader(path: string): Place | undefined {
    return this.stepTable.at(nameOf(path).replace(/\/\$condition$/, ""));
  }

  private standIn<T>(path: string, place: Place, task: Action<T>): Task<T>["perform"] | undefined {
    if ("enter" in task) return undefined;
    const isKnown =
      task.kind === "gate"
        ? Object.hasOwn(this.answers, path)
        : onlyComputes(task, place) && !(task.kind === "transform" && holdsUnknown(task.inputs));
    if (isKnown) return task.perform;
    return () => {
      if (this.isSupposedToFail(place, task)) throw this.supposedFailure(place);
      return { value: unknownResult<T>(place, task) };
    };
  }

  /** Only failures that lead to steps of their own are tried: those of a fallback, and the first for `run_on`. */
  private isSupposedToFail(place: Place, { kind }: Action<unknown>): boolean {
    const { name, step, workflow } = place;
    const isWhole = !step.fanOut || kind === "each";
    if (step.fallback && step.fallback.to !== "fail") return isWhole && !this.choices.choose(`${name} succeeds`);
    const leadsToCleanup = !step.allowFailure && workflow.cleanups.some(({ on }) => on === "failure");
    return leadsToCleanup && !isCleanup(place) && !this.choices.choose(`${workflow.span.source.path} succeeds`);
  }

  private supposedFailure({ step }: Place): Error {
    const message = placeholder(`steps.${step.id}.error.message: string`);
    return new this.errors.StepError({ name: SUPPOSED, message, reason: "worker_error" });
  }
}

function unknownResult<T>({ step, analysis }: Place, { kind }: Action<T>): T {
  const facts = analysis.steps.get(step);
  const type = (kind === "each" ? facts?.result : facts?.ownResult) ?? ANY;
  return placeholder(placeholderLabel(`steps.${step.id}`, type)) as T;
}
