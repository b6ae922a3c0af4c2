import type { Provider } from "../model.js";

export const cerebras: Provider = {
  connect: async (connection, model) => {
    const { createCerebras } = await import("@ai-sdk/cerebras");
    return createCerebras(connection)(model);
  },
  options: ({ mode }) => ({ cerebras: { strictJsonSchema: mode === "strict" } }),
};
