import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { realPath } from "./real-path.js";

/** Whether `path` is `folder` or under it, going by the names alone. */
export function isInside(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** An absolute path if something is there, or else the innermost folder around it that exists. */
export const nearestExisting = (path: string): string => (existsSync(path) ? path : nearestExisting(dirname(path)));

/** Where `path` leads once links are followed, whether or not something is there yet. */
export function followLinks(path: string): string {
  // The system follows a link before it takes a `..`, so a path that exists is not tidied first.
  const existing = existsSync(path) ? path : nearestExisting(resolve(path));
  return join(realPath(existing), relative(existing, path));
}

/** Where the system takes `path` from `folder`: out of a linked folder, `..` leads to the parent of the real one. */
const reachedFrom = (folder: string, path: string) => join(followLinks(folder), path);

/** `path` from `folder`. If it leaves a linked folder and finds nothing there, it is taken from the link's place. */
export function joinAcrossLinks(folder: string, path: string): string {
  if (isAbsolute(path)) return path;
  const byName = join(folder, path);
  if (isInside(byName, folder)) return byName;
  const reached = reachedFrom(folder, path);
  return existsSync(reached) && realPath(reached) !== realPath(byName) ? reached : byName;
}

/** The way from `folder` to `path`, by whichever name `folder` is entered. */
export function relativeAcrossLinks(folder: string, path: string): string {
  const byName = relative(folder, path);
  if (followLinks(reachedFrom(folder, byName)) === followLinks(path)) return byName;
  return relative(followLinks(folder), reachedFrom(dirname(path), basename(path)));
}

/** What macOS and Emacs put beside a file, under its name and extension. */
export const isCompanionFile = (name: string): boolean => /^\.[_#]/.test(name);

export const withoutExtension = (path: string): string => path.replace(/\.\w+$/, "");
