// A Markdown draft, checked and put into the format that was asked for. Nothing is written.

import { basename, dirname, join } from "node:path";
import { checkBuildable } from "../codegen/buildable.js";
import type { Diagnostics } from "../diagnostics/diagnostics.js";
import { readingFrom } from "../frontends/buffers.js";
import { type FormatName, WRITERS } from "../frontends/writers.js";
import { type CompileOptions, checkFile } from "../pipeline/compile.js";
import { convertFile } from "../pipeline/convert.js";
import { withoutExtension } from "../support/file-paths.js";

export interface Destination extends CompileOptions {
  path: string;
  format: FormatName;
}

export interface Rendered {
  markdown: string;
  diagnostics: Diagnostics;
  /** Absent if the draft has errors, or says more than the format can. */
  text?: string;
}

export async function render(markdown: string, { path, format, runtime }: Destination): Promise<Rendered> {
  const draft = join(dirname(path), `${withoutExtension(basename(path))}.md`);
  const options = { runtime, readFile: readingFrom([[draft, markdown]]) };
  const { diagnostics, typed } = await checkFile(draft, options);
  if (typed) checkBuildable(typed.workflow, diagnostics);
  if (diagnostics.hasErrors) return { markdown, diagnostics };
  return { markdown, ...(await convertFile(draft, await WRITERS[format](), path, options)) };
}
