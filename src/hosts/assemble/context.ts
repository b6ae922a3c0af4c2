// All that an agent needs to do one step, and nothing of the workflow around it.
import { field, text } from "../../../runtime-lib/values.js";
import type { JsonSchema } from "../../ir/schema.js";
import type { Step, StepOf } from "../../ir/workflow.js";

type Target = StepOf<"llm" | "agent">;

export const isTarget = (step: Step): step is Target => step.kind === "llm" || step.kind === "agent";

export interface Context {
  step: string;
  docs?: string;
  prompt: string;
  input?: unknown;
  schema?: JsonSchema;
}

export function contextOf(target: Target, path: string, inputs: unknown): Context {
  const docs = target.kind === "llm" ? target.docs : text(field(inputs, "system_prompt"));
  const [prompt, input] = [text(field(inputs, "prompt")), field(inputs, "input")];
  return { step: path, docs: docs.trim() || undefined, prompt, input, schema: target.schema?.json };
}

export function contextAsMarkdown({ docs, prompt, input, schema }: Context): string {
  const sections = [
    docs && `## Guidance\n\n${docs}`,
    `## Your task\n\n${prompt.trim()}`,
    input !== undefined && `## Input\n\n${fenced(input)}`,
    schema && `## Output schema\n\nAnswer with JSON alone, matching this JSON Schema.\n\n${fenced(schema)}`,
  ];
  return sections.filter(Boolean).join("\n\n");
}

/** JSON on one line, so that no line of it can close the fence. */
const fenced = (value: unknown) => `\`\`\`json\n${JSON.stringify(value)}\n\`\`\``;
