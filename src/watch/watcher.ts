import { EventEmitter, once } from "node:events";
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { nearestExisting } from "../support/file-paths.js";

/** Saving, formatting or checking out changes several files, a little apart. */
export const QUIET_MS = 120;
const LONGEST_SETTLING_MS = 2000;
/** How long after a run the news of its last change may come. */
const LATE_MS = 500;
/** The kernel's clock for files is behind by up to one tick, of at most 10 ms. */
const FILE_CLOCK_LAG_MS = 12;

export interface Watched {
  /** `changes` is empty for a run on schedule. Gives the exit code. */
  run(changes: string[]): Promise<number | null>;
  /** No change from here on is taken for that run's. */
  ended(exitCode: number | null): void;
  /** Of the files that have changed during the last run, those that it cannot have written. */
  notWrittenByRun(changes: string[]): string[];
}

/** Turns ticks and changes into runs, one at a time. */
export class Watcher {
  private readonly news = new EventEmitter();
  /** When each change was heard of. */
  private readonly changes = new Map<string, number>();
  private lastChangeAt = 0;
  private isDue = false;
  private lastRun = { start: 0, end: 0 };
  isRunning = false;

  constructor(private readonly watched: Watched) {}

  tick(): void {
    this.isDue = true;
    this.news.emit("news");
  }

  changed(path: string): void {
    this.lastChangeAt = Date.now();
    this.changes.set(path, this.lastChangeAt);
    this.news.emit("news");
  }

  /** Resolves once `signal` has been aborted and no run is left. */
  async loop(signal: AbortSignal): Promise<void> {
    signal.addEventListener("abort", () => this.news.emit("news"));
    while (!signal.aborted) {
      if (!this.isDue && this.changes.size === 0) await once(this.news, "news");
      await this.settle();
      const changes = this.takeChanges();
      if (signal.aborted || (!this.isDue && changes.length === 0)) continue;
      [this.isDue, this.isRunning] = [false, true];
      const start = Date.now();
      const exitCode = await this.watched.run(changes);
      // A file's time has fractions of a millisecond.
      this.lastRun = { start, end: Date.now() + 1 };
      this.isRunning = false;
      await sleep(FILE_CLOCK_LAG_MS);
      this.watched.ended(exitCode);
    }
  }

  private async settle(): Promise<void> {
    const deadline = Date.now() + LONGEST_SETTLING_MS;
    const remaining = () => Math.min(this.lastChangeAt + QUIET_MS, deadline) - Date.now();
    while (remaining() > 0) await sleep(remaining());
  }

  private takeChanges(): string[] {
    const [during, between]: [string[], string[]] = [[], []];
    for (const [path, heardAt] of this.changes) (this.wasDuringRun(path, heardAt) ? during : between).push(path);
    this.changes.clear();
    return during.length > 0 ? [...between, ...this.watched.notWrittenByRun(during)] : between;
  }

  /** News of a change comes late, so the file's own time decides: its folder's, if it is gone. */
  private wasDuringRun(path: string, heardAt: number): boolean {
    const { start, end } = this.lastRun;
    if (heardAt <= end) return true;
    const changedAt = statSync(nearestExisting(path), { throwIfNoEntry: false })?.ctimeMs ?? heardAt;
    // A file that has moved with its folder keeps its old time.
    return changedAt <= end && (changedAt >= start || heardAt <= end + LATE_MS);
  }
}
