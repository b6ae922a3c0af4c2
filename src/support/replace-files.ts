import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { realPath } from "./real-path.js";

export interface FileToWrite {
  path: string;
  text: string;
  /** Its permissions, if they are not the usual ones. */
  mode?: number;
}

/** All files are written in full before any takes the place of an old one. */
export function replaceFiles(files: FileToWrite[]): void {
  const staged = files.map(({ path, text, mode = text.startsWith("#!") ? 0o777 : 0o666 }) => {
    const target = realPath(path);
    const found = statSync(target, { throwIfNoEntry: false });
    // The rename would put a file in the place of a device or a pipe.
    if (found && !found.isFile() && !found.isDirectory()) throw new Error("it is not a regular file");
    return { target, text, mode, temporary: join(dirname(target), `.${basename(target)}.${process.pid}.tmp`) };
  });
  try {
    for (const { target, text, mode, temporary } of staged) {
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(temporary, text, { mode });
    }
    for (const { target, temporary } of staged) renameSync(temporary, target);
  } finally {
    for (const { temporary } of staged) if (existsSync(temporary)) rmSync(temporary);
  }
}
