import { existsSync, statSync } from "node:fs";
import { DEFAULT_RUNS_FOLDER, existingRunFolder } from "../../runtime-lib/journal/runs.js";
import type { Launch } from "../../runtime-lib/script/main.js";
import { recordFixture } from "../hosts/test/record.js";
import type { OpenWorkflow } from "./open-workflow.js";
import { EXIT, tell, UsageError } from "./output.js";
import { writeFiles } from "./write-files.js";

/** `wfc run --record-fixture`. A run that fails makes a fixture too, and one that is stopped or waits makes none. */
export async function runAndRecord(workflow: OpenWorkflow, launch: Launch, path: string): Promise<number> {
  if (existsSync(path) && (statSync(path).isDirectory() || !/\.json$/i.test(path)))
    throw new UsageError(`${path} is not a fixture, and would be replaced. Name a .json file.`);
  const outline = await workflow.outline();
  let hasFailedToWrite = false;
  const exitCode = await workflow.controls.main({
    ...launch,
    conclude(result, { runsDir = DEFAULT_RUNS_FOLDER }) {
      if (result.status === "canceled" || result.waiting) return undefined;
      const text = recordFixture(result, existingRunFolder(runsDir, result.run_id), outline);
      hasFailedToWrite = !writeFiles([{ path, text }], path);
      if (!hasFailedToWrite) tell(`Recorded ${path}.`);
      return undefined;
    },
  });
  return exitCode || (hasFailedToWrite ? EXIT.failure : EXIT.success);
}
