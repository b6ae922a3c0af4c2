import { argumentError } from "../errors.js";
import { currentCall } from "./current-call.js";
import type { ModelHandler } from "./types.js";
import { missingVariable } from "./variables.js";

const builtIn =
  (name: string): ModelHandler =>
  async ({ llm: settings, prompt, input, schema, docs }) => {
    const { attempt, providers, question } = currentCall(`llms.${name}`);
    const provider = providers[name];
    if (!provider) throw argumentError(`This script does not hold the provider ${name}. Name it in the module.`);
    if (!attempt.environment.settings[provider.keyVariable])
      throw argumentError(missingVariable(`The provider ${name}`, provider.keyVariable).message);
    const { model = "", temperature, max_tokens: maxTokens } = settings;
    // A schema of the module's own was not compiled, so the model is only told about it.
    const { format, validate } =
      question && question.schema === schema
        ? question
        : { format: { mode: "json" as const, schema }, validate: () => true };
    const price = question?.model === model ? question.price : undefined;
    const task = provider.ask(
      { ...provider, name: model, temperature, maxTokens, price },
      { prompt, input, docs, format, validate },
    );
    return (await task.perform(attempt)).value;
  };

const NAMES = ["anthropic", "cerebras", "gateway", "google", "groq", "mistral", "openai"] as const;

export const DEFAULT_LLMS = Object.fromEntries(NAMES.map((name) => [name, builtIn(name)])) as Record<
  (typeof NAMES)[number],
  ModelHandler
>;

/** The built-in providers, for a module to wrap. They work without it too. */
export const createDefaultRuntime = () => ({ llms: { ...DEFAULT_LLMS } });
