import { statSync } from "node:fs";
import { stampOfStats } from "../../runtime-lib/file-stamps.js";

const POLL_MS = 500;

/**
 * Polls, since few editors report changes on disk, and `fs.watch` cannot wait for a file that is not there yet.
 * `fs.watchFile` takes its first look some time after it is called, and misses a change until then.
 */
export class WatchedFiles {
  private states = new Map<string, string | undefined>();

  constructor(private readonly onChange: (path: string) => void) {
    setInterval(() => this.poll(), POLL_MS).unref();
  }

  /** From now on, these and no others. */
  watch(paths: Set<string>): void {
    const { states } = this;
    this.states = new Map(Array.from(paths, (path) => [path, states.has(path) ? states.get(path) : stateOf(path)]));
  }

  private poll(): void {
    for (const [path, before] of this.states) {
      const now = stateOf(path);
      this.states.set(path, now);
      if (now !== before) this.onChange(path);
    }
  }
}

function stateOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats && stampOfStats(stats);
  } catch {
    return undefined; // To a check, it is as good as missing.
  }
}
