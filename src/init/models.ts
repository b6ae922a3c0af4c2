// Which model a new workflow names, and whether it can be asked now.
import { Environment } from "../../runtime-lib/environment.js";
import { DEFAULT_PROVIDER, PROVIDERS } from "../builtins/providers.js";
import { isInstalled } from "./commands.js";
import type { Repository } from "./repository.js";

/** For each provider, a model of modest price that keeps to a schema, and the packages that show a project's liking. */
export const USUAL_MODELS: Record<string, { model: string; sdks: RegExp }> = {
  openai: { model: "gpt-4o-mini", sdks: /^(@ai-sdk\/)?openai$/ },
  anthropic: { model: "claude-haiku-4-5", sdks: /^@ai-sdk\/anthropic$|^@anthropic-ai\// },
  google: { model: "gemini-2.5-flash", sdks: /^@ai-sdk\/google$|^@google\/gen/ },
  groq: { model: "openai/gpt-oss-120b", sdks: /^@ai-sdk\/groq$|^groq-sdk$/ },
  mistral: { model: "mistral-small-latest", sdks: /^@ai-sdk\/mistral$|^@mistralai\// },
  cerebras: { model: "gpt-oss-120b", sdks: /^@ai-sdk\/cerebras$|^@cerebras\// },
  gateway: { model: "openai/gpt-4o-mini", sdks: /^@ai-sdk\/gateway$/ },
};

export interface Llm {
  provider: string;
  model?: string;
}

export interface ChosenModel {
  llm: Llm;
  /** What has to be set or installed before it can be asked. */
  lacks?: string;
}

/** What was asked for; else a provider that has a key, and of those one that the project uses already. */
export function chooseModel({ models, dependencies }: Repository, wanted: Partial<Llm>): ChosenModel {
  const keys = Array.from(PROVIDERS, ([provider, { keyVariable }]) => ({ provider, variable: keyVariable }));
  const { settings } = new Environment({ name: "init", inputs: [], keys });
  const lackOf = (provider: string) => {
    if (provider === DEFAULT_PROVIDER) return isInstalled("claude") ? undefined : "claude on PATH";
    const variable = PROVIDERS.get(provider)?.keyVariable;
    return variable && !settings[variable] ? variable : undefined;
  };

  const usual = Object.entries(USUAL_MODELS);
  const liked = [
    ...models.map(({ provider }) => provider.text).filter((name) => PROVIDERS.has(name)),
    ...usual.filter(([, { sdks }]) => dependencies.some((name) => sdks.test(name))).map(([name]) => name),
    ...usual.map(([name]) => name),
  ];
  const provider = wanted.provider ?? liked.find((name) => !lackOf(name)) ?? liked[0] ?? DEFAULT_PROVIDER;
  const inUse = models.find((choice) => choice.provider.text === provider)?.model;
  const model = wanted.model ?? (inUse?.kind === "literal" ? String(inUse.value) : USUAL_MODELS[provider]?.model);
  return { llm: { provider, model }, lacks: lackOf(provider) };
}
