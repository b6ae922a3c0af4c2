import { normalize } from "node:path";
import { Diagnostics } from "../diagnostics/diagnostics.js";
import { findWorkflows } from "../frontends/discover.js";
import { type CompileOptions, checkFile } from "./compile.js";

/** Checks workflows, and those in folders. `count` is how many there were. */
export async function checkAll(paths: string[], options?: CompileOptions) {
  const diagnostics = new Diagnostics();
  const files = new Set(paths.flatMap((path) => findWorkflows(path, diagnostics)).map(normalize));
  for (const file of files) diagnostics.addAll((await checkFile(file, options)).diagnostics);
  return { diagnostics, count: files.size };
}
