import type { Provider } from "../model.js";

export const groq: Provider = {
  connect: async (connection, model) => {
    const { createGroq } = await import("@ai-sdk/groq");
    return createGroq(connection)(model);
  },
  options: ({ mode }) => ({ groq: { strictJsonSchema: mode === "strict" } }),
};
