import type { Task } from "../engine/action.js";
import { text } from "../values.js";
import type { AnswerRule } from "../workflow.js";

interface GateSettings {
  prompt: string;
  choices?: readonly unknown[];
  validate?: AnswerRule["validate"];
  fallback?: unknown;
  required?: boolean;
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
      return { value: { answer } as T };
    },
  };
}
