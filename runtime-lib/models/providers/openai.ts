import type { Provider } from "../model.js";

/** Uses Chat Completions, which local servers such as Ollama, vLLM and llama.cpp speak too. */
export const openai: Provider = {
  connect: async (connection, model) => {
    const { createOpenAI } = await import("@ai-sdk/openai");
    return createOpenAI(connection).chat(model);
  },
  options: ({ mode }) => ({ openai: { strictJsonSchema: mode === "strict" } }),
};
