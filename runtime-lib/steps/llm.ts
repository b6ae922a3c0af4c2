import type { Task } from "../engine/action.js";
import { readAnswer } from "../models/answer.js";
import type { AnswerFormat, Model } from "../models/model.js";
import { composePrompt } from "../models/prompt.js";
import type { Validator } from "../validator.js";

export interface ModelCall {
  prompt: string;
  input?: unknown;
  docs?: string;
  format: AnswerFormat;
  validate: Validator;
}

export function llm<T>(model: Model, call: ModelCall): Task<T> {
  const { prompt, input, format, validate } = call;
  return {
    kind: "llm",
    effect: "local",
    inputs: { model: model.name, prompt, input },
    validate,
    async perform(attempt) {
      // The SDK is evaluated only now, so `--help` and a resume that needs no model never pay for it.
      const { generate } = await import("../models/generate.js");
      const reply = await generate(model, composePrompt(call, attempt.feedback), format, attempt);
      return { value: readAnswer<T>(reply, format, validate) };
    },
  };
}
