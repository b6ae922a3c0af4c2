import type { Writer } from "./writer.js";

/** The targets of `wfc import`. */
export const WRITERS = {
  runeflow: async () => (await import("./runeflow/write/writer.js")).writer,
  flowai: async () => (await import("./flowai/write/writer.js")).writer,
  runner: async () => (await import("./runner/write/writer.js")).writer,
  relayflows: async () => (await import("./relayflows/write/writer.js")).writer,
} satisfies Record<string, () => Promise<Writer>>;

export type Target = keyof typeof WRITERS;

/** It can say everything. */
export const DEFAULT_FORMAT: Target = "runeflow";
