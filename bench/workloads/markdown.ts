// The parts of which the Markdown workloads are made.
import type { Stage } from "../harness/stage.js";
import { total, type Variant, type Workload } from "./workload.js";

export const SKILL = "skill.md";
export const START = 1;
export const INPUTS = JSON.stringify({ start: START });
export const MODEL = "llm: { provider: openai, model: gpt-4o-mini }";

export const declare = (header: string, ...body: string[]) => `${header} {\n  ${body.join("\n  ")}\n}`;
export const step = (id: string, type: string, ...body: string[]) => declare(`step ${id} type=${type}`, ...body);

export interface Skill extends Variant {
  steps: string[];
  /** The expression that gives the output `n`. */
  output: string;
  frontmatter?: string;
}

/** Takes the number `start`, and gives the number `n`. */
export function skillText({ steps, output, frontmatter = "", gated }: Skill): string {
  const gate = gated ? [step("gate", "human_input", 'prompt: "Go on?"')] : [];
  return `---
name: bench
description: A generated workflow.
version: 0.1
inputs:
  start: number
outputs:
  n: number
${frontmatter}
---

# Benchmark

Some guidance.

\`\`\`runeflow
${[...steps, ...gate, declare("output", `n: ${output}`)].join("\n\n")}
\`\`\`
`;
}

/** The workload whose output has to be `n`. */
export const skill = (parts: Skill, n: number, more: Partial<Workload> = {}): Workload => ({
  file: SKILL,
  flags: ["--input", INPUTS],
  result: total(n),
  gate: "gate",
  ...more,
  files: { [SKILL]: skillText(parts), ...more.files },
});

/** Answers every prompt with `{ ok: true }`. */
export const modelServer = (delayMs: number) => async (stage: Stage) => {
  const choices = [{ index: 0, finish_reason: "stop", message: { role: "assistant", content: '{"ok":true}' } }];
  const usage = { prompt_tokens: 100, completion_tokens: 20 };
  const url = await stage.server({ id: "c", created: 1, model: "m", choices, usage }, delayMs);
  return { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: "sk-benchmark-0123456789" };
};
