import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { OutputFile } from "./codegen/generate.js";
import { realPath } from "./frontends/loader.js";

/** All files are written in full before any takes the place of an old one. */
export function replaceFiles(files: OutputFile[]): void {
  const staged = files.map(({ path, text }) => {
    const target = realPath(path);
    return { target, text, temporary: join(dirname(target), `.${basename(target)}.${process.pid}.tmp`) };
  });
  try {
    for (const { target, text, temporary } of staged) {
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(temporary, text, { mode: text.startsWith("#!") ? 0o777 : 0o666 });
    }
    for (const { target, temporary } of staged) renameSync(temporary, target);
  } finally {
    for (const { temporary } of staged) if (existsSync(temporary)) rmSync(temporary);
  }
}
