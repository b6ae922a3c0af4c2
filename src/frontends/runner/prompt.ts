// What a step's agent is told, and how it signals back.
// The texts that steps share are constants, so that a script holds each once.
import type { Expression } from "../../ir/expressions.js";
import type { Span } from "../../ir/source.js";
import { not, variable } from "../../ir/terms.js";
import type { Turn } from "./read.js";

export const CHECKPOINT = "scratch/workflow-state.json";
export const DATA_FOLDERS = ["scratch", "artifacts", "memory"];

/** Matches a message whose last line is the signal, with any Markdown emphasis or quoting around it. */
const BLOCKED = /(^|\n)[ \t>#*_`-]*BLOCKED[*_]*:.*\s*$/;

export const GROUND_RULES = `# How to work here

The task and any skill were written for an agent with a virtual file system. You work in the project's root folder, with your ordinary tools.

- Paths that begin with /scratch/, /artifacts/, /memory/, /workflows/ or /skills/ mean the folders of those names in the project root: /scratch/plan.md is ./scratch/plan.md.
- A path that begins with /src/ means the project root itself: /src/README.md is ./README.md.
- There is no \`context\` object. For \`context.vfs\`, read and write files. For \`context.github\`, use git and gh. For \`context.emit\`, say it in your reply.
- Skip \`context.commit\`, and leave ${CHECKPOINT} alone: the workflow sees to both.
- End with a short summary of what you did and which files you wrote. Later steps are shown it.
- If you cannot do the task, or are told to signal \`blocked\`, make this the last line of your reply: \`BLOCKED: <reason>\`. That stops the workflow.`;

export const TASK_HEADING = "# Task\n\n";
export const NO_COMMIT = "\n- Do not commit anything in this step.";
export const skillHeading = (name: string) => `# Skill: ${name}\n\nFollow these instructions exactly.\n\n`;

export const SHARED_TEXTS = { ground_rules: GROUND_RULES, blocked_signal: BLOCKED.source };

export function promptOf({ prompt: { text, span }, skill, mayCommit }: Turn): Expression {
  const parts = [
    ...(skill ? [skillHeading(skill.name), skill.file] : []),
    `${skill ? "\n\n" : ""}${TASK_HEADING}${text}\n\n`,
    variable("const", "ground_rules", span),
    ...(mayCommit ? [] : [NO_COMMIT]),
  ];
  return { kind: "template", parts, span };
}

/** Holds unless the agent has signalled that it cannot go on. */
export function isNotBlocked(span: Span): Expression {
  const [left, right] = [variable("result", "summary", span), variable("const", "blocked_signal", span)];
  return not({ kind: "binary", operator: "matches", left, right, span });
}
