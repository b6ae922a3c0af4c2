export interface ProviderSpec {
  keyVariable: string;
  /** Models that take a request for JSON, but no schema. */
  withoutSchemas?: RegExp;
}

/** Each name is also the provider's name in `wfc/runtime`. */
export const PROVIDERS = new Map<string, ProviderSpec>([
  ["openai", { keyVariable: "OPENAI_API_KEY", withoutSchemas: /^gpt-(3\.5|4-turbo)/ }],
  ["anthropic", { keyVariable: "ANTHROPIC_API_KEY" }],
  ["google", { keyVariable: "GOOGLE_GENERATIVE_AI_API_KEY" }],
  ["groq", { keyVariable: "GROQ_API_KEY", withoutSchemas: /^(?!$|.*(gpt-oss|kimi|llama-4))/ }],
  ["mistral", { keyVariable: "MISTRAL_API_KEY" }],
  ["cerebras", { keyVariable: "CEREBRAS_API_KEY" }],
  ["gateway", { keyVariable: "AI_GATEWAY_API_KEY" }],
]);

/** What a model step uses when no provider is named. */
export const DEFAULT_PROVIDER = "claude-cli";

/** All that a model step can name without a runtime module. */
export const PROVIDER_NAMES = [...PROVIDERS.keys(), DEFAULT_PROVIDER];
