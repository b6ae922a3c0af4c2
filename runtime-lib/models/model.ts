import type { JSONValue, LanguageModel } from "ai";
import type { Price } from "./price.js";

export interface Connection {
  apiKey: string;
  baseURL?: string;
  fetch: typeof fetch;
}

/** How wfc talks to one maker's API. Its SDK is loaded by `connect`, and only bundled if a step names the provider. */
export interface Provider {
  /** @internal So that a user's type check need not read the SDK's types. */
  connect(connection: Connection, model: string): Promise<LanguageModel>;
  /** @internal */
  options(format: AnswerFormat): Record<string, Record<string, JSONValue>>;
}

export interface Model {
  provider: Provider;
  providerName: string;
  name: string;
  keyVariable: string;
  urlVariable: string;
  price?: Price;
  maxTokens?: number;
  temperature?: number;
}

/** The author's schema in the form that providers take. */
export interface AnswerFormat {
  schema: Record<string, unknown>;
  /**
   * `strict`: the schema keeps OpenAI's strict rules, so the provider can enforce it.
   * `loose`: it is passed as a guide, and put in the prompt.
   * `json`: the model takes no schema, so only the prompt has it.
   */
  mode: "strict" | "loose" | "json";
  /** Providers want an object at the root, so any other answer is asked for in this field. */
  envelope?: string;
}
