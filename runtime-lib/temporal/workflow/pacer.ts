import { condition, scheduleLocalActivity, workflowInfo } from "@temporalio/workflow";
import { REST } from "../protocol.js";

/** Temporal allows 2,000 pending activities, and 4 MB for all that one workflow task schedules. */
const MOST_TASKS_AT_ONCE = 400;
/** The worker takes a workflow that computes for five seconds to be stuck. */
const MOST_STEPS_WITHOUT_REST = 500;

/** Decides when steps start, so that a run of any length stays within Temporal's limits. */
export class Pacer {
  private tasks = 0;
  private errands = 0;
  private readonly held = new Map<() => void, AbortSignal>();
  private readonly watched = new WeakSet<AbortSignal>();
  private steps = 0;
  private rest: Promise<void> | undefined;

  /** `mayHandOver`: continuing as new would be progress. */
  constructor(private readonly mayHandOver: () => boolean) {}

  /** Resolves once the history is long and nothing is under way, with steps still to come. */
  handover(): Promise<void> {
    return condition(() => this.held.size > 0 && this.tasks + this.errands === 0 && this.isDraining);
  }

  /** Steps that need no activity, as all do that a new execution goes through again, have to take a break now and then. */
  async breathe(): Promise<void> {
    while (this.steps >= MOST_STEPS_WITHOUT_REST) {
      this.rest ??= scheduleLocalActivity(REST, [], { startToCloseTimeout: "1 minute" }).then(() => {
        [this.rest, this.steps] = [undefined, 0];
      });
      await this.rest;
    }
    this.steps++;
  }

  /** Runs a task with all its attempts, when there is room. One that is stopped meanwhile goes on to notice that. */
  async task<T>(signal: AbortSignal, run: () => Promise<T>): Promise<T> {
    if (this.hasRoom || signal.aborted) this.tasks++;
    else await this.hold(signal);
    try {
      return await run();
    } finally {
      this.tasks--;
      for (const resume of this.held.keys()) {
        if (!this.hasRoom) break;
        this.release(resume);
      }
    }
  }

  /** Work outside a task that a handover has to wait for. */
  errand<T>(work: Promise<T>): Promise<T> {
    this.errands++;
    return work.finally(() => this.errands--);
  }

  /** With one listener for each signal, since adding one takes as long as there are others. */
  private hold(signal: AbortSignal): Promise<void> {
    if (!this.watched.has(signal)) {
      this.watched.add(signal);
      signal.addEventListener("abort", () => {
        for (const [resume, own] of this.held) if (own === signal) this.release(resume);
      });
    }
    return new Promise((resume) => this.held.set(resume, signal));
  }

  private release(resume: () => void): void {
    this.held.delete(resume);
    this.tasks++;
    resume();
  }

  private get isDraining(): boolean {
    return workflowInfo().continueAsNewSuggested && this.mayHandOver();
  }

  private get hasRoom(): boolean {
    return this.tasks < MOST_TASKS_AT_ONCE && !this.isDraining;
  }
}
