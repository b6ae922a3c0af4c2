import type { Controls } from "../../runtime-lib/script/controls.js";
import { type CacheOptions, cachedScript, openScript } from "../cache/scripts.js";
import type { Checked } from "../compile.js";
import { tellDiagnostics } from "./output.js";

/** Loads a workflow's script, and tells what building it has found. There are no controls if it has errors. */
export async function openWorkflow(
  file: string,
  options: CacheOptions,
): Promise<{ controls?: Controls; checked?: Checked }> {
  const { path, checked } = await cachedScript(file, options);
  if (checked) await tellDiagnostics(checked.diagnostics);
  return { controls: path === undefined ? undefined : await openScript(path), checked };
}
