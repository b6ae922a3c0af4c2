import { realPath } from "../support/real-path.js";
import { UsageError } from "../support/usage-error.js";
import type { Checked } from "./compile.js";

/** Refuses to write over a workflow, or over any file that it includes. */
export function assertNotSource(output: string, sources: Checked["sources"]): void {
  if (sources.has(realPath(output))) throw new UsageError(`${output} is part of the workflow. Choose another output.`);
}
