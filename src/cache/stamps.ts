// What a build depended on, in a form that is quick to compare with the disk.
import { existsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { hasSettled, stampOfStats } from "../../runtime-lib/file-stamps.js";
import type { Checked } from "../pipeline/compile.js";

/** By absolute path: how a file that was read stood, or whether one that was only looked for was there. */
export type Stamps = Record<string, string | boolean>;

/** Gives nothing if a file may have changed, unseen, since the build began at `startedAt`. */
export function stampsOf(file: string, { sources, consulted }: Checked, startedAt: number): Stamps | undefined {
  const stamps: Stamps = {};
  // Paths in a workflow may start from the root of its repository.
  for (let folder = resolve(file); folder !== dirname(folder); folder = dirname(folder)) {
    const repository = join(dirname(folder), ".git");
    stamps[repository] = existsSync(repository);
  }
  for (const [path, wasThere] of consulted.sought) stamps[resolve(path)] = wasThere;
  for (const path of [...consulted.read, ...sources]) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats || stats.isFIFO()) return undefined;
    if (!hasSettled(stats, startedAt)) return undefined;
    stamps[resolve(path)] = stampOf(path);
  }
  return stamps;
}

export function stillHold(stamps: Stamps): boolean {
  return Object.entries(stamps).every(([path, stamp]) =>
    typeof stamp === "boolean" ? existsSync(path) === stamp : stampOf(path) === stamp,
  );
}

export const stampOf = (path: string): string => stampOfStats(existsSync(path) ? statSync(path) : undefined);
