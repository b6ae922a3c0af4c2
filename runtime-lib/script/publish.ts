import type { RunResult } from "../api.js";
import type { OpenRun } from "../engine/session.js";
import { messageOf } from "../errors.js";
import { reportToJob } from "../github-actions/report.js";
import { printable } from "../progress/format.js";
import { exportTrace } from "../telemetry/export.js";
import type { Meta } from "../workflow.js";
import type { Invocation } from "./arguments.js";
import { STDERR, writeLine } from "./streams.js";

export const isOnActions = (): boolean => process.env.GITHUB_ACTIONS === "true";

/** Tells the job and the telemetry's readers of a run that has ended. Nothing here can change how it ended. */
export async function publish(meta: Meta, result: RunResult<unknown>, run: OpenRun, { telemetry }: Invocation) {
  const attempt = async (what: string, work: () => unknown) => {
    try {
      await work();
    } catch (error) {
      writeLine(STDERR, printable(run.secrets.redact(`Could not ${what}: ${messageOf(error)}`)));
    }
  };
  if (isOnActions()) await attempt("report to the job", () => reportToJob(result, run));
  await attempt("export telemetry", () => exportTrace(meta, result.run_id, run, telemetry));
}
