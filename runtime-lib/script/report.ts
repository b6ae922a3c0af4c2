import type { Question, RunResult } from "../api.js";
import { formatChoices, indent, printable } from "../progress/format.js";
import { shellQuote } from "../shell-quote.js";

/** What a person needs to know about a run that did not succeed. `resume` is the command that continues it. */
export function explainEnding(
  { error, waiting = [] }: Pick<RunResult<unknown>, "error" | "waiting">,
  resume: string,
): string {
  const lines: string[] = [];
  if (error) {
    lines.push(error.step === undefined ? "The workflow failed:" : `The step ${error.step} failed:`);
    lines.push(indent(error.message));
    if (error.cause) lines.push(indent(error.cause));
    if (error.data !== undefined) lines.push(indent(JSON.stringify(error.data)));
  }
  for (const { path, prompt, choices } of waiting) {
    lines.push(`${path} asks:`, indent(prompt.trim() + formatChoices(choices)));
  }
  lines.push("Continue with:", indent(withAnswers(resume, waiting)));
  return printable(lines.join("\n"));
}

/** The command `resume`, with a flag for each question. */
export function withAnswers(resume: string, waiting: Question[]): string {
  // With an empty list of choices, a person is told something, not asked.
  const flags = waiting.filter(({ choices }) => choices?.length !== 0).map(answerFlag);
  return [resume, ...flags].join(flags.length > 1 ? " \\\n  " : " ");
}

/** A placeholder, not one of the choices: a command that is pasted unread must approve nothing. */
const answerFlag = ({ path }: Question) => `--answer ${shellQuote(`${path}=`)}<answer>`;
