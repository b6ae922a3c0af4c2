import { type Stats, unwatchFile, watchFile } from "node:fs";

const POLL_MS = 500;

/** Polls, since few editors report changes on disk, and `fs.watch` cannot wait for a file that is not there yet. */
export class WatchedFiles {
  private watched = new Set<string>();

  constructor(private readonly onChange: (path: string) => void) {}

  /** From now on, these and no others. */
  watch(paths: Set<string>): void {
    for (const path of this.watched) if (!paths.has(path)) unwatchFile(path);
    for (const path of paths) {
      // Node also calls this once for a file that is missing from the start.
      const compare = (now: Stats, before: Stats) => now.ctimeMs + before.ctimeMs > 0 && this.onChange(path);
      if (!this.watched.has(path)) watchFile(path, { interval: POLL_MS, persistent: false }, compare);
    }
    this.watched = paths;
  }
}
