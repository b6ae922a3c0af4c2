import {
  accessSync,
  constants,
  cpSync,
  lstatSync,
  mkdirSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { OWNER_ONLY_FILE, OWNER_ONLY_FOLDER } from "../journal/disk.js";
import { encodeNames } from "./names.js";

/** Readers see the old content or the new, never half of it. With `durable`, it is on disk when this returns. */
export function replaceFile(file: string, content: string | Buffer, { durable = false } = {}): void {
  mkdirSync(dirname(file), { recursive: true, mode: durable ? OWNER_ONLY_FOLDER : undefined });
  const partial = `${file}.partial`;
  writeFileSync(partial, content, { mode: OWNER_ONLY_FILE, flush: durable });
  renameSync(partial, file);
}

/** Differs between two folders, even at one path. */
export function identityOf(folder: string): string {
  const { ino, birthtimeMs } = statSync(folder);
  return `${ino} ${birthtimeMs}`;
}

/** A step's path as part of a file's name. */
export const fileNameOf = (stepPath: string): string => encodeURIComponent(stepPath).slice(-200);

/** A path that git gave, in the form that `node:fs` takes. */
export const locate = (root: string, path: string): Buffer => encodeNames(join(root, path));

/** What is at `path`. As for git, nothing lies beyond a symbolic link. */
export function inspect(root: string, path: string): Stats | undefined {
  const parent = dirname(path);
  if (parent !== "." && !inspect(root, parent)?.isDirectory()) return undefined;
  return lstatSync(locate(root, path), { throwIfNoEntry: false });
}

export function isReadable(file: Buffer): boolean {
  try {
    accessSync(file, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** Moves `path` to the same place under `attic`, which may be on another file system. */
export function moveAside(root: string, path: string, attic: string): void {
  mkdirSync(attic, { recursive: true, mode: OWNER_ONLY_FOLDER });
  cpSync(join(root, path), join(attic, path), { recursive: true, verbatimSymlinks: true });
  rmSync(join(root, path), { recursive: true });
}
