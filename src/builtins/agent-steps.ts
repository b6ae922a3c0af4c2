import type { Step, StepOf } from "../ir/workflow.js";
import { DEFAULT_PROVIDER } from "./providers.js";

/** The step as an agent step, if it is one. A model step that names no provider is an agent without tools. */
export function agentOf(step: Step): StepOf<"agent"> | undefined {
  if (step.kind === "agent") return step;
  if (step.kind !== "llm" || step.model.provider.text !== DEFAULT_PROVIDER || step.model.provider.inModule)
    return undefined;
  const { span, docs, model } = step;
  const text = (value: string) => ({ kind: "literal" as const, value, span });
  return {
    ...step,
    kind: "agent",
    cli: text("claude"),
    model: model.model,
    systemPrompt: docs ? text(docs) : undefined,
    allowedTools: { value: [], span },
  };
}
