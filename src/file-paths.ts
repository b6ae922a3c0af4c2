import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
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
