import { condition, sleep, workflowInfo } from "@temporalio/workflow";

/** Temporal allows 2,000 pending activities, and 4 MB for all that one workflow task schedules. */
const MOST_TASKS_AT_ONCE = 400;
/** The worker takes a workflow that computes for five seconds to be stuck. */
const MOST_STEPS_WITHOUT_REST = 2000;

/** Decides when steps start, so that a run of any length stays within Temporal's limits. */
export class Pacer {
  private tasks = 0;
  private errands = 0;
  private readonly held = new Set<() => void>();
  private steps = { at: 0, count: 0 };
  private rest: Promise<void> | undefined;

  /** `mayHandOver`: continuing as new would be progress. */
  constructor(private readonly mayHandOver: () => boolean) {}

  /** Resolves once the history is long and nothing is under way, with steps still to come. */
  handover(): Promise<void> {
    return condition(() => this.held.size > 0 && this.tasks + this.errands === 0 && this.isDraining);
  }

  /** Time stands still within a workflow task. A timer ends that task, and the next has seconds of its own. */
  async breathe(): Promise<void> {
    if (this.steps.at !== Date.now()) this.steps = { at: Date.now(), count: 0 };
    if (++this.steps.count <= MOST_STEPS_WITHOUT_REST) return;
    this.rest ??= sleep(1).then(() => {
      this.rest = undefined;
    });
    await this.rest;
  }

  /** Runs a task with all its attempts, when there is room. One that is stopped meanwhile goes on to notice that. */
  async task<T>(signal: AbortSignal, run: () => Promise<T>): Promise<T> {
    if (this.hasRoom || signal.aborted) this.tasks++;
    else {
      await new Promise<void>((resolve) => {
        const release = () => {
          this.held.delete(release);
          signal.removeEventListener("abort", release);
          this.tasks++;
          resolve();
        };
        this.held.add(release);
        signal.addEventListener("abort", release);
      });
    }
    try {
      return await run();
    } finally {
      this.tasks--;
      for (const release of this.held) {
        if (!this.hasRoom) break;
        release();
      }
    }
  }

  /** Work outside a task that a handover has to wait for. */
  errand<T>(work: Promise<T>): Promise<T> {
    this.errands++;
    return work.finally(() => this.errands--);
  }

  private get isDraining(): boolean {
    return workflowInfo().continueAsNewSuggested && this.mayHandOver();
  }

  private get hasRoom(): boolean {
    return this.tasks < MOST_TASKS_AT_ONCE && !this.isDraining;
  }
}
