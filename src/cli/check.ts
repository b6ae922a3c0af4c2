import { plural } from "../../runtime-lib/progress/format.js";
import { renderGitHub, renderJson } from "../diagnostics/render-machine.js";
import { checkAll } from "../pipeline/check-all.js";
import { EXIT, print, tell, tellDiagnostics } from "./output.js";

export interface CheckOptions {
  format: "pretty" | "json" | "github";
  runtime?: string;
}

export async function check(paths: string[], { format, runtime }: CheckOptions): Promise<number> {
  const { diagnostics, count } = await checkAll(paths, { runtime });
  const list = diagnostics.list();
  if (format === "json") print(renderJson(list));
  else if (list.length === 0) tell(`No problems in ${plural(count, "workflow")}.`);
  else if (format === "github") print(renderGitHub(list));
  else tellDiagnostics(diagnostics);
  return diagnostics.hasErrors ? EXIT.failure : EXIT.success;
}
