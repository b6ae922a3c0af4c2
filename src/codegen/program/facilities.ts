// What a run needs around its steps: agents on PATH, a folder for artifacts, a worktree, a checkpoint file.

import { agentOf } from "../../builtins/agent-steps.js";
import { someTerm } from "../../ir/expressions.js";
import { allSteps, withCallees } from "../../ir/walk.js";
import { emitAgentProgram } from "./agents.js";
import { array, arrow, call, literal, object } from "./code.js";
import type { Emitter } from "./emitter.js";
import { emitIntegrations, emitModule } from "./integrations.js";

export function emitFacilities(emitter: Emitter): string | undefined {
  const { module, workflow } = emitter;
  const { artifacts, worktree, checkpoint } = workflow;
  const own = new Set(allSteps(workflow));
  const steps = withCallees(workflow).flatMap(allSteps);
  // A CLI that a called workflow chooses by its own inputs is looked for only when its step starts.
  const programs = steps.flatMap((step) => {
    const agent = agentOf(step);
    const isKnown =
      agent && (agent.cli.kind === "literal" || (own.has(step) && !someTerm(agent.cli, ({ kind }) => kind === "step")));
    return isKnown ? object(emitAgentProgram(emitter, agent)) : [];
  });
  const folders = Object.fromEntries(steps.flatMap(({ id, folder }) => (folder === undefined ? [] : [[id, folder]])));
  const hasWorkspace = steps.some(
    (step) => step.recovery === "reset" || (step.kind === "agent" && step.allowedTools?.value.length !== 0),
  );
  const writesFiles = steps.some((step) => step.kind === "tool" && step.tool.text === "file.write");
  const spansJobs = hasWorkspace || steps.some(({ kind }) => kind === "gate");
  const facilities = [
    // First, so that a run which it refuses has made nothing yet.
    workflow.runtime && emitModule(module, workflow, workflow.runtime),
    programs.length > 0 &&
      call(`${module.use("requireAgents")}<Inputs>`, arrow("inputs", array([...new Set(programs)]))),
    (artifacts !== undefined || Object.keys(folders).length > 0) &&
      call(module.use("artifacts"), literal({ parent: artifacts, folders })),
    worktree && call(module.use("worktree"), arrow("id", `${literal(worktree.branch)}.join(id)`)),
    hasWorkspace && call(module.use("carryChanges")),
    writesFiles && call(module.use(spansJobs ? "carryWrites" : "nameLostWrites")),
    checkpoint && call(module.use("checkpoint"), literal(checkpoint.file), literal(checkpoint.name)),
    ...emitIntegrations(emitter),
  ].filter((code) => typeof code === "string");
  return facilities.length > 0 ? arrow("", array(facilities)) : undefined;
}
