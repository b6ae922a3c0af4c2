import type { Provider } from "../model.js";

/** `responseSchema` is a subset of OpenAPI with no open objects, so a loose schema goes in the prompt alone. */
export const google: Provider = {
  connect: async (connection, model) => {
    const { createGoogleGenerativeAI } = await import("@ai-sdk/google");
    return createGoogleGenerativeAI(connection)(model);
  },
  options: ({ mode }) => ({ google: { structuredOutputs: mode === "strict" } }),
};
