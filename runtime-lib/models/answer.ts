import { verificationError } from "../errors.js";
import { parseExactJson } from "../exact-json.js";
import { conform, type Validator } from "../validator.js";
import { field, isRecord } from "../values.js";
import type { AnswerFormat } from "./model.js";

/** Turns a model's or an agent's reply into a value of the author's type. */
export function readAnswer<T>(reply: string, format: AnswerFormat, validate: Validator): T {
  const answer = parseReply(reply);
  const { envelope } = format;
  const isWrapped = envelope !== undefined && isRecord(answer) && Object.hasOwn(answer, envelope);
  const reject = (problems: string) => verificationError(`The answer does not match the schema: ${problems}.`, reply);
  return conform<T>(isWrapped ? field(answer, envelope) : answer, validate, reject);
}

/** A model that is not held to a schema may think aloud first, or put its JSON in a fence. */
function parseReply(reply: string): unknown {
  const answer = reply.replace(/^\s*<think>[\s\S]*?<\/think>/, "");
  const fenced = /^[ \t]*```(?:json)?[ \t]*\r?\n([\s\S]*)```/im.exec(answer)?.[1];
  try {
    return parseExactJson(fenced ?? answer);
  } catch {
    throw verificationError(answer.trim() ? "The answer is not JSON." : "The answer is empty.", reply);
  }
}
