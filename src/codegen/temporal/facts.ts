import type { Facts } from "../../../runtime-lib/temporal/protocol.js";
import { agentOf } from "../../builtins/agent-steps.js";
import { TOOLS } from "../../builtins/tools.js";
import type { Analyses } from "../../check/analysis.js";
import { allSteps, commandsOf, withCallees } from "../../ir/walk.js";
import type { Step, Workflow } from "../../ir/workflow.js";
import type { Program } from "../program/program.js";

/** Facilities that keep files, and those that keep state in memory. */
const NEED_A_FOLDER = ["artifacts", "worktree", "checkpoint"];
const NEED_A_PROCESS = ["carryChanges", "mcpServers"];
/** A field of such a name only costs an activity. */
const ABOUT_TEXTS = /"(pattern(Properties)?|format\w*|m(in|ax)Length|enum|const|uniqueItems)":/;

export function factsOf(workflow: Workflow, analyses: Analyses, program: Program): Omit<Facts, "build"> {
  const steps = withCallees(workflow).flatMap(allSteps);
  const terms = [...analyses.values()].flatMap(({ expressions }) => [...expressions.keys()]);
  // A request may be for a server that a command has started, but needs no machine by itself.
  const bound = new Set(steps.filter((step) => needsWorkspace(step) || isTool(step, "http.")).map(({ id }) => id));
  const uses = (names: string[]) => names.some((name) => [...program.imports, ...program.integrations].includes(name));
  const hasFiles =
    uses(NEED_A_FOLDER) ||
    steps.some(needsWorkspace) ||
    terms.some((term) => term.kind === "file" && term.content === undefined);
  return {
    variables: [...new Set(terms.flatMap((term) => (term.kind === "env" ? term.name.text : [])))].sort(),
    roaming: [...new Set(steps.map(({ id }) => id))].filter((id) => !bound.has(id)),
    workspace: uses(NEED_A_PROCESS) ? "process" : hasFiles ? "folder" : undefined,
    textValidators: program.validators.flatMap(({ name, schema }) =>
      ABOUT_TEXTS.test(JSON.stringify(schema)) ? `validators.${name}` : [],
    ),
  };
}

const isTool = (step: Step, family: string) => step.kind === "tool" && step.tool.text.startsWith(family);

/** Whether the step may touch the files or programs of the machine that it runs on. */
function needsWorkspace(step: Step): boolean {
  if (commandsOf(step).length > 0 || step.verify?.some((check) => "path" in check) || agentOf(step)) return true;
  if (step.kind === "gate") return step.saveTo !== undefined;
  return step.kind === "tool" && !isTool(step, "util.") && !TOOLS.get(step.tool.text)?.service;
}
