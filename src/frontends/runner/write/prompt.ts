// Takes the frame off a prompt, where it has the one that the reader puts on.
import { join } from "node:path";
import { Diagnostics } from "../../../diagnostics/diagnostics.js";
import type { StepOf } from "../../../ir/workflow.js";
import { fixedPrompt } from "../../shared/fixed-prompt.js";
import { fixedValue } from "../../shared/fixed-values.js";
import { loseField } from "../../shared/losses.js";
import { readSource } from "../../sources.js";
import type { Conversion } from "../../writer.js";
import { GROUND_RULES, NO_COMMIT, skillHeading, TASK_HEADING } from "../prompt.js";
import { projectRoot } from "../skills.js";

interface Prompt {
  skill?: string;
  prompt: string;
  /** Absent if the prompt had no frame to say so. */
  mayCommit?: boolean;
}

const FIXED_ONLY = "A prompt in runner JSON is a fixed text.";
const SKILL_NAME = /^# Skill: ((?:(?!\.\.)[^/\\\n])+)\n/;

export function promptReader(conversion: Conversion): (step: StepOf<"agent">) => Prompt {
  const { workflow, out, lose } = conversion;
  const openings = new Map<string, string | undefined>();

  /** A skill can be named only if the result's project has it, with the same text. Otherwise it stays in the prompt. */
  const withoutOpening = (text: string): Prompt => {
    const skill = SKILL_NAME.exec(text)?.[1];
    if (skill && !openings.has(skill)) openings.set(skill, openingOf(skill, out));
    const opening = skill ? openings.get(skill) : TASK_HEADING;
    return opening && text.startsWith(opening) ? { skill, prompt: text.slice(opening.length) } : { prompt: text };
  };

  return (step) => {
    const text = fixedPrompt(step, conversion, FIXED_ONLY);
    const mayCommit = !text.endsWith(NO_COMMIT);
    const closing = `\n\n${GROUND_RULES}${mayCommit ? "" : NO_COMMIT}`;
    const read = text.endsWith(closing)
      ? { ...withoutOpening(text.slice(0, -closing.length)), mayCommit }
      : { prompt: text };
    const input = step.input && fixedValue(step.input, workflow.constants);
    if (input !== undefined) return { ...read, prompt: `${read.prompt}\n\ninput:\n${JSON.stringify(input)}` };
    if (step.input) loseField(lose, step, "input", FIXED_ONLY);
    return read;
  };
}

function openingOf(skill: string, out: string): string | undefined {
  const source = readSource(join(projectRoot({ path: out }), "skills", skill, "SKILL.md"), new Diagnostics());
  return source && `${skillHeading(skill)}${source.text}\n\n${TASK_HEADING}`;
}
