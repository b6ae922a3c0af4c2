import { statSync } from "node:fs";
import { DEFAULT_RUNS_FOLDER, existingRunFolder } from "../../runtime-lib/journal/runs.js";
import { parseJson } from "../../runtime-lib/parse-json.js";
import { readText } from "../../runtime-lib/read-text.js";
import type { Launch } from "../../runtime-lib/script/main.js";
import { isRecord } from "../../runtime-lib/values.js";
import { recordFixture } from "../hosts/test/record.js";
import { UsageError } from "../support/usage-error.js";
import type { OpenWorkflow } from "./open-workflow.js";
import { EXIT, tell } from "./output.js";
import { writeFiles } from "./write-files.js";

/** `wfc run --record-fixture`. A run that fails makes a fixture too, and one that is stopped or waits makes none. */
export async function runAndRecord(workflow: OpenWorkflow, launch: Launch, path: string): Promise<number> {
  if (!mayBeReplaced(path)) throw new UsageError(`${path} is not a fixture, and would be replaced. Name another file.`);
  const stepTable = await workflow.stepTable();
  let hasFailedToWrite = false;
  const exitCode = await workflow.controls.main({
    ...launch,
    conclude(result, { runsDir = DEFAULT_RUNS_FOLDER }) {
      if (result.status === "canceled" || result.waiting) return undefined;
      const text = recordFixture(result, existingRunFolder(runsDir, result.run_id), stepTable);
      hasFailedToWrite = !writeFiles([{ path, text }], path);
      if (!hasFailedToWrite) tell(`Recorded ${path}.`);
      return undefined;
    },
  });
  return exitCode || (hasFailedToWrite ? EXIT.failure : EXIT.success);
}

/** A slip must not cost the user a `package.json`, or the workflow itself. */
function mayBeReplaced(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return !stats;
  const content = parseJson(readText(path).trim() || "{}");
  // One that an edit has broken still has its name.
  if (!isRecord(content)) return /\.fixture\.json$/i.test(path);
  const keys = Object.keys(content);
  return keys.length === 0 || keys.includes("mocks") || keys.includes("expect");
}
