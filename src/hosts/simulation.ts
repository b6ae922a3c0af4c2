// A run that has no effect on the world: what `wfc test` and `wfc dryrun` have in common.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { RunOptions, RunResult } from "../../runtime-lib/api.js";
import type { Task } from "../../runtime-lib/engine/action.js";
import type { Facility } from "../../runtime-lib/engine/facility.js";
import type { Host, Work } from "../../runtime-lib/engine/host.js";
import type { Session } from "../../runtime-lib/engine/session.js";
import type { Controls } from "../../runtime-lib/script/controls.js";
import { TOOLS } from "../builtins/tools.js";
import type { Place, StepTable } from "./step-table.js";

export interface Simulation {
  host: Host;
  inputs: unknown;
  options: RunOptions;
}

/** `judge` can still read the journal, which then is removed, unless `options` name a folder for it. */
export async function simulate<Verdict>(
  controls: Controls,
  stepTable: StepTable | undefined,
  { host, inputs, options }: Simulation,
  judge: (result: RunResult<unknown>, session: Session) => Verdict,
): Promise<Verdict> {
  const { meta, body } = await controls.workflow();
  const secrets = Object.fromEntries(meta.secrets?.map((name) => [name, `<secret ${name}>`]) ?? []);
  const artifacts = stepTable?.workflow.artifacts;
  let session: Session | undefined;
  // In place of the workflow's own facilities, which make worktrees and folders, and look for programs.
  const onlooker: Facility = {
    open(opened) {
      session = opened;
      if (artifacts !== undefined) opened.artifacts = resolve(artifacts, opened.id);
    },
  };
  const scratch = mkdtempSync(join(tmpdir(), "wfc-"));
  try {
    const result = await controls.execute(
      { meta: { ...meta, keys: [], unpricedModels: [] }, body, facilities: () => [onlooker] },
      inputs,
      { ...options, runsDir: options.runsDir ?? scratch, env: { ...options.env, ...secrets } },
      { host },
    );
    return judge(result, session as Session);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** `invalid` is a step whose arguments could not be worked out. The last two are a `*.flow.ts` file's own. */
const WITHOUT_EFFECT = ["transform", "branch", "fail", "gate", "invalid", "predicate", "complete"];

/** Whether the task only computes, so that a simulation can let it work. */
export function onlyComputes({ kind }: { kind: string }, place: Place | undefined): boolean {
  const tool = place?.step.kind === "tool" && kind === "tool" ? place.step.tool.text : undefined;
  // A runtime module may have a `util` tool of its own, which could do anything.
  if (tool !== undefined) return tool.startsWith("util.") && TOOLS.has(tool);
  return WITHOUT_EFFECT.includes(kind);
}

/** The step without its hooks and its waits, and with `perform` in place of a task's work. */
export function harmless<T>({ action, options }: Work<T>, perform?: Task<T>["perform"]): Work<T> {
  return {
    action: "enter" in action || !perform ? action : { ...action, effect: "none", perform },
    options: { ...options, before: undefined, after: undefined, doneIf: undefined, retryDelayMs: 0 },
  };
}
