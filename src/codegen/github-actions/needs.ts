// What a job has to provide: secrets, agent CLIs and permissions.
import { agentOf } from "../../builtins/agent-steps.js";
import { keysOf } from "../../builtins/keys.js";
import { TOOLS } from "../../builtins/tools.js";
import { clisOf } from "../../check/agents.js";
import type { Analyses } from "../../check/analysis.js";
import type { Calls } from "../../ir/authored.js";
import type { Expression } from "../../ir/expressions.js";
import { allSteps, commandsOf, withCallees } from "../../ir/walk.js";
import type { Workflow } from "../../ir/workflow.js";
import type { Subject } from "../target.js";

/** What a workflow can be seen to use, in whichever way it is written. */
export interface Uses extends Calls {
  tools: string[];
  /** The variables that the script takes from secrets. */
  secrets: string[];
}

/** A server's settings may name these, and a secret that is not set would blank them. */
const OF_THE_RUNNER = /^(GITHUB_(?!.*(TOKEN|PAT|KEY|SECRET)$)|RUNNER_|(CI|LANG|PWD|SHELL|TMPDIR|USER)$)/;

export function usesOf(subject: Subject): Uses {
  if (!("authored" in subject)) return usesOfWorkflow(subject.workflow, subject.analyses);
  return { ...subject.authored.uses, tools: [], secrets: [] };
}

function usesOfWorkflow(root: Workflow, analyses: Analyses): Uses {
  const workflows = withCallees(root);
  const steps = workflows.flatMap(allSteps);
  const agents = workflows.flatMap((workflow) => {
    const analysis = analyses.get(workflow);
    return allSteps(workflow).flatMap((step) => {
      const agent = agentOf(step);
      if (!agent || !analysis) return [];
      const model = agent.model?.kind === "literal" ? String(agent.model.value) : undefined;
      const chosenBy = workflow === root ? inputNamed(agent.cli) : undefined;
      return clisOf(agent, analysis).map((cli) => ({ cli, program: agent.program, model, chosenBy, span: step.span }));
    });
  });
  return {
    agents,
    commands: steps.flatMap(commandsOf).map(({ text }) => text.value),
    tools: steps.flatMap((step) => (step.kind === "tool" ? step.tool.text : [])),
    secrets: [
      ...workflows.flatMap(({ secrets }) => secrets),
      ...keysOf(root).flatMap(({ variable }) => (OF_THE_RUNNER.test(variable) ? [] : variable)),
    ],
  };
}

const inputNamed = (expression: Expression) =>
  expression.kind === "member" && expression.object.kind === "variable" && expression.object.name === "inputs"
    ? expression.name.text
    : undefined;

/** A commit needs an author, and a log or a diff the history. */
export const usesGit = ({ agents, commands, tools }: Uses): boolean =>
  agents.length > 0 ||
  commands.some((command) => /\b(git|gh)\s/.test(command)) ||
  tools.some((tool) => TOOLS.get(tool)?.program === "git");
