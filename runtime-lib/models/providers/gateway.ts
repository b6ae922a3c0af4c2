import type { Provider } from "../model.js";

/** Vercel's AI Gateway. It passes options on to the maker behind a model name such as `openai/gpt-4o-mini`. */
export const gateway: Provider = {
  connect: async (connection, model) => {
    const { createGateway } = await import("@ai-sdk/gateway");
    return createGateway(connection)(model);
  },
  options: ({ mode }) => ({
    openai: { strictJsonSchema: mode === "strict" },
    anthropic: { structuredOutputMode: mode === "strict" ? "auto" : "jsonTool" },
    google: { structuredOutputs: mode === "strict" },
  }),
};
