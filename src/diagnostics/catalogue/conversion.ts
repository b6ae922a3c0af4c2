import { commandStep, define, type Example, lines } from "../define.js";

interface Loss {
  /** A noun phrase that can begin a sentence. */
  what: string;
  /** A sentence. */
  why: string;
}

const example: Example = {
  workflow: lines("step greet type=agent {", "  prompt: Say hello.", "}"),
  fix: [commandStep("greet", "echo hello"), lines("step greet type=agent {", "  prompt: Say hello.", "}")],
};

export const CONVERSION = {
  "cannot-convert": define<Loss>({
    severity: "error",
    explanation:
      "`wfc import` writes nothing if the target format cannot say all that the workflow does. Here the target is runner JSON, which has only agent steps.",
    describe: ({ what, why }) => ({
      message: `${what} cannot be converted. ${why}`,
      help: "Change it, or pass `--lossy` to convert without it.",
    }),
    example,
    onlyInImport: { to: "runner" },
  }),
  "lost-in-conversion": define<Loss>({
    severity: "warning",
    explanation:
      "With `--lossy`, `wfc import` leaves out what the target format cannot say, and notes that in its output.",
    describe: ({ what, why }) => ({
      message: `${what} is lost. ${why}`,
      help: "Review the result before you run it.",
    }),
    example,
    onlyInImport: { to: "runner", lossy: true },
  }),
  "left-behind": define<{ message: string; help: string }>({
    severity: "warning",
    explanation:
      "The result of `wfc import` does all that the workflow did, but lacks a key that changes nothing about a run, or stands where the schemas of its tools are not found.",
    describe: (wording) => wording,
    example: {
      file: "greet.json",
      workflow: '{ "steps": [{ "id": "greet", "prompt": "Say hello." }] }',
      fix: ['"greet", "executor": "claude",', '"greet",'],
    },
    onlyInImport: { to: "runeflow" },
  }),
};
