import type { Provider } from "../model.js";

/** Native structured output closes every object, which would empty an open one. A tool's schema has no such rule. */
export const anthropic: Provider = {
  connect: async (connection, model) => {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    return createAnthropic(connection)(model);
  },
  options: ({ mode }) => ({ anthropic: { structuredOutputMode: mode === "strict" ? "auto" : "jsonTool" } }),
};
