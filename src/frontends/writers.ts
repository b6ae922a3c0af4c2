import type { Writer } from "./writer.js";

/** The targets of `wfc import`. The first can say everything, and is the default. */
export const WRITERS = {
  runeflow: async () => (await import("./runeflow/write/writer.js")).writer,
  flowai: async () => (await import("./flowai/write/writer.js")).writer,
  runner: async () => (await import("./runner/write/writer.js")).writer,
  relayflows: async () => (await import("./relayflows/write/writer.js")).writer,
} satisfies Record<string, () => Promise<Writer>>;

export type Target = keyof typeof WRITERS;
