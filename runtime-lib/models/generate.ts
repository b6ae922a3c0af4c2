import { generateText, type JSONSchema7, Output } from "ai";
import type { Attempt } from "../engine/action.js";
import { type Deadline, withDeadline } from "../engine/deadline.js";
import { StepError, verificationError } from "../errors.js";
import { baseUrl } from "../http.js";
import { providerError } from "./errors.js";
import { httpFetch } from "./http.js";
import type { AnswerFormat, Model } from "./model.js";
import { costOf } from "./price.js";
import type { Prompt } from "./prompt.js";

// The SDK logs its warnings to stdout, which belongs to the outputs. They go to `--verbose` instead.
globalThis.AI_SDK_LOG_WARNINGS ??= false;

/** For a step without a `timeout`: long enough for a slow local model, yet a dead server cannot hang the run. */
const DEFAULT_TIMEOUT_MS = 30 * 60_000;

/** Makes one request, charges it to the attempt, and gives the model's reply as text. */
export async function generate(model: Model, prompt: Prompt, format: AnswerFormat, attempt: Attempt): Promise<string> {
  const { settings } = attempt.environment;
  const connection = {
    apiKey: settings[model.keyVariable]?.trim() ?? "",
    baseURL: baseUrl(model.urlVariable, settings[model.urlVariable]?.trim(), "http://localhost:11434/v1"),
    fetch: httpFetch,
  };
  const schema = format.mode === "json" ? undefined : (format.schema as JSONSchema7);
  const request = async ({ signal }: Deadline) =>
    generateText({
      model: await model.provider.connect(connection, model.name),
      system: prompt.system,
      prompt: prompt.user,
      // The reply is taken as text: the step parses it, so that a bad answer is still charged and can be fed back.
      output: { ...Output.text(), responseFormat: Promise.resolve({ type: "json", name: "answer", schema }) },
      providerOptions: model.provider.options(format),
      maxOutputTokens: model.maxTokens,
      temperature: model.temperature,
      maxRetries: 0,
      abortSignal: signal,
    }).catch((error: unknown) => {
      signal.throwIfAborted();
      throw providerError(error, model);
    });
  const result = await withDeadline(attempt.signal, attempt.timeoutMs ? undefined : DEFAULT_TIMEOUT_MS, request);

  const { inputTokens: input = 0, outputTokens: output = 0, inputTokenDetails } = result.usage;
  const usd =
    model.price && costOf(model.price, { input, output, cachedInput: inputTokenDetails.cacheReadTokens ?? 0 });
  attempt.charge({ input_tokens: input, output_tokens: output, usd, provider: model.providerName });
  for (const warning of result.warnings ?? []) attempt.log(JSON.stringify(warning));

  if (result.finishReason === "length") {
    const limit = model.maxTokens ? ` of ${model.maxTokens}` : "";
    throw verificationError(
      `The answer was cut off at the token limit${limit}. Shorten it, or raise \`llm.max_tokens\`.`,
    );
  }
  if (result.finishReason === "content-filter" || result.finishReason === "error") {
    const message = `The provider withheld the answer (${result.rawFinishReason ?? result.finishReason}).`;
    throw new StepError({ name: "ModelError", message, reason: "worker_error" });
  }
  return result.text;
}
