import { resolve } from "node:path";
import type { Task } from "../engine/action.js";
import { REJECTED, StepError } from "../errors.js";
import { text } from "../values.js";
import type { AnswerRule } from "../workflow.js";
import { writeFile } from "../write-file.js";

interface GateSettings {
  prompt: string;
  choices?: readonly unknown[];
  validate?: AnswerRule["validate"];
  fallback?: unknown;
  required?: boolean;
  numbered?: boolean;
  /** A file that gets the answer. */
  saveTo?: string;
  /** Answers that fail the step. */
  rejectOn?: string[];
}

/** Asks a person. */
export function gate<T extends { answer: unknown }>({ prompt, ...settings }: GateSettings): Task<T> {
  const choices = settings.choices?.map(text);
  return {
    kind: "gate",
    effect: "none",
    inputs: { prompt, choices },
    async perform(attempt) {
      const answer = await attempt.ask({ prompt, choices }, { ...settings, choices });
      const said = text(answer).trim();
      if (settings.saveTo && !attempt.isSimulated)
        writeFile(resolve(attempt.environment.cwd, settings.saveTo), `${said}\n`);
      if (settings.rejectOn?.includes(said)) {
        throw new StepError({
          name: REJECTED,
          message: `The answer was "${said}".`,
          reason: "verification_failed",
          permanent: true,
        });
      }
      return { value: { answer } as T };
    },
  };
}
