import { normalize } from "node:path";
import { plural } from "../../runtime-lib/progress/format.js";
import { checkFile } from "../compile.js";
import { Diagnostics } from "../diagnostics/diagnostics.js";
import { renderGitHub, renderJson } from "../diagnostics/render-machine.js";
import { findWorkflows } from "../frontends/discover.js";
import { EXIT, print, tell, tellDiagnostics } from "./output.js";

export interface CheckOptions {
  format: "pretty" | "json" | "github";
  runtime?: string;
}

export async function check(paths: string[], { format, runtime }: CheckOptions): Promise<number> {
  const diagnostics = new Diagnostics();
  const files = new Set(paths.flatMap((path) => findWorkflows(path, diagnostics)).map(normalize));
  for (const file of files) diagnostics.addAll((await checkFile(file, { runtime })).diagnostics);

  const list = diagnostics.list();
  if (format === "json") print(renderJson(list));
  else if (list.length === 0) tell(`No problems in ${plural(files.size, "workflow")}.`);
  else if (format === "github") print(renderGitHub(list));
  else await tellDiagnostics(diagnostics);
  return diagnostics.hasErrors ? EXIT.failure : EXIT.success;
}
