import { fstatSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { watch } from "chokidar";
import { STDERR, STDOUT } from "../../runtime-lib/script/streams.js";
import { isInside, nearestExisting } from "../support/file-paths.js";
import type { Globs } from "./globs.js";

export interface FileListener {
  changed(path: string): void;
  failed(error: unknown): void;
}

/** Resolves, to the number of files that match now, once no change can be missed. Nothing under `own` is seen. */
export async function watchFiles(globs: Globs, own: string[], listener: FileListener): Promise<number> {
  const logs = [STDOUT, STDERR].map((descriptor) => fstatSync(descriptor));
  const isLog = ({ dev, ino }: Stats) => logs.some((log) => log.dev === dev && log.ino === ino);
  // From above, so that a folder is seen when it is made, or removed and made again.
  const roots = globs.bases.map((base) => (isInside(base, ".") ? process.cwd() : nearestExisting(dirname(base))));
  const watcher = watch([...new Set(roots)], {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    ignored(path, stats) {
      if (own.some((folder) => isInside(path, folder))) return true;
      if (!stats || stats.isSymbolicLink()) return !globs.matches(path) && !globs.mayMatchUnder(path);
      return stats.isDirectory() ? !globs.mayMatchUnder(path) : !globs.matches(path) || isLog(stats);
    },
  });
  for (const event of ["add", "change", "unlink"] as const)
    watcher.on(event, (path: string) => globs.matches(path) && listener.changed(path));
  await new Promise<void>((ready) => watcher.on("error", listener.failed).on("ready", ready));
  const watched = new Map(Object.entries(watcher.getWatched()));
  const paths = [...watched].flatMap(([folder, names]) => names.map((name) => join(folder, name)));
  return paths.filter((path) => !watched.has(path) && globs.matches(path)).length;
}
