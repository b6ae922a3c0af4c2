import type { Question, RunResult } from "../api.js";
import { indent, printable } from "../progress/format.js";
import { shellQuote } from "../shell-quote.js";

/** What a person needs to know about a run that did not succeed. `resume` is the command that continues it. */
export function explainEnding({ error, waiting = [] }: RunResult<unknown>, resume: string): string {
  const lines: string[] = [];
  if (error) {
    lines.push(error.step === undefined ? "The workflow failed:" : `The step ${error.step} failed:`);
    lines.push(indent(error.message));
    if (error.cause) lines.push(indent(error.cause));
    if (error.data !== undefined) lines.push(indent(JSON.stringify(error.data)));
  }
  for (const { path, prompt, choices } of waiting) {
    lines.push(`${path} asks:`, indent(prompt.trim() + (choices?.length ? ` [${choices.join(" / ")}]` : "")));
  }
  // With an empty list of choices, a person is told something, not asked.
  const flags = waiting.filter(({ choices }) => choices?.length !== 0).map(answerFlag);
  lines.push("Continue with:", indent([resume, ...flags].join(flags.length > 1 ? " \\\n  " : " ")));
  return printable(lines.join("\n"));
}

/** A placeholder, not one of the choices: a command that is pasted unread must approve nothing. */
const answerFlag = ({ path }: Question) => `--answer ${shellQuote(`${path}=`)}<answer>`;
