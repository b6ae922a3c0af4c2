import type { Asker } from "../engine/answers.js";
import { codeOf, Refusal } from "../errors.js";
import { indent, printable } from "../progress/format.js";
import { paintFor } from "../progress/paint.js";
import { STDERR, writeLine } from "./streams.js";

let hasLeft = false;
const ignore = () => {};

/** Asks on the terminal. Ctrl-D leaves this and later questions for a resume. */
export const askOnTerminal: Asker = async ({ path, prompt, choices, fallback, fields }, accept, signal) => {
  const { createInterface } = process.getBuiltinModule("node:readline");
  if (hasLeft || signal.aborted) return undefined;
  const paint = paintFor(true);
  const say = (text: string) => writeLine(STDERR, text);
  say(`${paint("cyan", "?")} ${printable(path)}\n${paint("bold", indent(printable(prompt.trim())))}`);
  if (fields?.length) say(paint("dim", `  Answer in JSON: {${fields.map((name) => `"${name}": …`).join(", ")}}`));
  for (const [index, choice] of (choices ?? []).entries())
    say(`  ${paint("dim", `${index + 1}.`)} ${printable(choice)}`);

  // A terminal that is closed is a person who has left. As an error it would fail the gate, and a fallback pass it.
  process.stdin.on("error", ignore);
  const lines = createInterface({ input: process.stdin, output: process.stderr, signal });
  // While it reads, readline takes Ctrl-C for itself.
  lines.on("SIGINT", () => process.emit("SIGINT", "SIGINT"));
  lines.setPrompt(fallback === undefined ? "> " : `(${printable(fallback)}) > `);
  lines.prompt();
  try {
    for await (const line of lines) {
      const typed = line.trim();
      const numbered = choices?.includes(typed) || !/^\d+$/.test(typed) ? undefined : choices?.[Number(typed) - 1];
      const answer = numbered ?? (typed || fallback);
      try {
        if (answer !== undefined) return accept(answer);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        say(paint("yellow", printable(error.message)));
      }
      lines.prompt();
    }
  } catch (error) {
    if (codeOf(error) !== "EIO") throw error;
  } finally {
    lines.close();
    process.stdin.off("error", ignore);
  }
  say("");
  hasLeft = !signal.aborted;
  return undefined;
};
