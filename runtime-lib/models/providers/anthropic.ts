import type { Provider } from "../model.js";

/** Native structured output closes every object, which would empty an open one. A tool's schema has no such rule. */
export const anthropic: Provider = {
  connect: async (connection, model) => {
    const { createAnthropic } = await import("@ai-sdk/anthropic");
    return createAnthropic({ ...connection, baseURL: connection.baseURL && versioned(connection.baseURL) })(model);
  },
  options: ({ mode }) => ({ anthropic: { structuredOutputMode: mode === "strict" ? "auto" : "jsonTool" } }),
};

/** Claude Code reads ANTHROPIC_BASE_URL too, and wants it without the `/v1` that the SDK needs. */
function versioned(url: string): string {
  return /\/v\d+\/*$/.test(url) ? url : url.replace(/\/*$/, "/v1");
}
