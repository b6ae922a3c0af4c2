import type { Provider } from "../model.js";

export const mistral: Provider = {
  connect: async (connection, model) => {
    const { createMistral } = await import("@ai-sdk/mistral");
    return createMistral(connection)(model);
  },
  options: ({ mode }) => ({ mistral: { strictJsonSchema: mode === "strict" } }),
};
