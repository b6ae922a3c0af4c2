import type { Task } from "../engine/action.js";
import { verificationError } from "../errors.js";
import type { AnswerFormat, Model } from "../models/model.js";
import { composePrompt } from "../models/prompt.js";
import { conform, type Validator } from "../validator.js";
import { field, isRecord } from "../values.js";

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
      const answer = parseReply(reply);
      const { envelope } = format;
      const isWrapped = envelope !== undefined && isRecord(answer) && Object.hasOwn(answer, envelope);
      const reject = (problems: string) =>
        verificationError(`The answer does not match the schema: ${problems}.`, reply);
      return { value: conform<T>(isWrapped ? field(answer, envelope) : answer, validate, reject) };
    },
  };
}

/** A model that is not held to a schema may think aloud first, or put its JSON in a fence. */
function parseReply(reply: string): unknown {
  const answer = reply.replace(/^\s*<think>[\s\S]*?<\/think>/, "");
  const fenced = /^[ \t]*```(?:json)?[ \t]*\r?\n([\s\S]*)```/im.exec(answer)?.[1];
  try {
    return JSON.parse(fenced ?? answer);
  } catch {
    throw verificationError(answer.trim() ? "The answer is not JSON." : "The answer is empty.", reply);
  }
}
