import type { Step } from "../ir/workflow.js";
import { agentOf } from "./agent-steps.js";
import { PROVIDERS } from "./providers.js";
import { TOOLS } from "./tools.js";

/** The variable with which the step signs in to a model's provider or to a service. */
export function keyOf(step: Step): { provider: string; variable?: string } | undefined {
  if (step.kind === "llm" && !agentOf(step)) {
    const provider = step.model.provider.text;
    return { provider, variable: PROVIDERS.get(provider)?.keyVariable };
  }
  const service = step.kind === "tool" ? TOOLS.get(step.tool.text)?.service : undefined;
  return service?.keyVariable ? { provider: service.name, variable: service.keyVariable } : undefined;
}
