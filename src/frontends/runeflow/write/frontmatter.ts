import type { Workflow } from "../../../ir/workflow.js";
import { unlessEmpty } from "../../shared/unless-empty.js";
import { type Keys, layOutKeys } from "./layout.js";
import { writeBudget } from "./policy.js";
import { writeFields } from "./schemas.js";

export function writeFrontmatter(workflow: Workflow): string[] {
  const { name, inputs, outputs, constants, budget, worktree, checkpoint } = workflow;
  const unlessBare = <T extends { size: number }>(fields: T) => (fields.size > 0 ? fields : undefined);
  const keys: Keys = {
    name,
    description: workflow.description,
    inputs: unlessBare(writeFields(inputs.json, { filled: true })),
    outputs: outputs && writeFields(outputs.json),
    prompt_flag: workflow.promptIsInput ? "input" : undefined,
    env: workflow.variables,
    secrets: unlessEmpty(workflow.secrets),
    budget: budget && writeBudget(budget),
    artifacts: workflow.artifacts,
    worktree: worktree && { branch: worktree.branch.join("{{ run.id }}") },
    checkpoint: checkpoint?.name === name ? checkpoint.file : checkpoint,
    mcp_servers: workflow.mcpServers as Keys | undefined,
    composio: workflow.composio as Keys | undefined,
    const: unlessBare(new Map(Object.entries(constants))),
  };
  return layOutKeys(keys);
}
