import { generateText, type JSONSchema7, Output } from "ai";
import type { Attempt } from "../engine/action.js";
import { StepError, verificationError } from "../errors.js";
import { providerError } from "./errors.js";
import type { AnswerFormat, Model } from "./model.js";
import { costOf } from "./price.js";
import type { Prompt } from "./prompt.js";

// The SDK logs its warnings to stdout, which belongs to the outputs. They go to `--verbose` instead.
globalThis.AI_SDK_LOG_WARNINGS ??= false;

/** Makes one request, charges it to the attempt, and gives the model's reply as text. */
export async function generate(model: Model, prompt: Prompt, format: AnswerFormat, attempt: Attempt): Promise<string> {
  const { settings } = attempt.environment;
  const connection = {
    apiKey: settings[model.keyVariable]?.trim() ?? "",
    baseURL: settings[model.urlVariable] || undefined,
  };
  const schema = format.mode === "json" ? undefined : (format.schema as JSONSchema7);
  const result = await generateText({
    model: await model.provider.connect(connection, model.name),
    system: prompt.system,
    prompt: prompt.user,
    // The reply is taken as text: the step parses it, so that a bad answer is still charged and can be fed back.
    output: { ...Output.text(), responseFormat: Promise.resolve({ type: "json", name: "answer", schema }) },
    providerOptions: model.provider.options(format),
    maxOutputTokens: model.maxTokens,
    temperature: model.temperature,
    maxRetries: 0,
    abortSignal: attempt.signal,
  }).catch((error: unknown) => {
    attempt.signal.throwIfAborted();
    throw providerError(error, model);
  });

  const { inputTokens: input = 0, outputTokens: output = 0, inputTokenDetails } = result.usage;
  const usd =
    model.price && costOf(model.price, { input, output, cachedInput: inputTokenDetails.cacheReadTokens ?? 0 });
  attempt.charge({ input_tokens: input, output_tokens: output, usd });
  for (const warning of result.warnings ?? []) attempt.log(JSON.stringify(warning));

  if (result.finishReason === "length") {
    throw verificationError("The answer was cut off at the token limit. Ask for less, or raise `llm.max_tokens`.");
  }
  if (result.finishReason === "content-filter" || result.finishReason === "error") {
    const message = `The provider withheld the answer (${result.rawFinishReason ?? result.finishReason}).`;
    throw new StepError({ name: "ModelError", message, reason: "worker_error" });
  }
  return result.text;
}
