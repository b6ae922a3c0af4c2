import type { Writer } from "./writer.js";

/** What `wfc import --to` takes. */
export const WRITERS = {
  runeflow: async () => (await import("./runeflow/write/writer.js")).writer,
  flowai: async () => (await import("./flowai/write/writer.js")).writer,
  runner: async () => (await import("./runner/write/writer.js")).writer,
  relayflows: async () => (await import("./relayflows/write/writer.js")).writer,
} satisfies Record<string, () => Promise<Writer>>;

export type FormatName = keyof typeof WRITERS;

export const FORMAT_NAMES = Object.keys(WRITERS) as FormatName[];

/** It can say everything. */
export const DEFAULT_FORMAT: FormatName = "runeflow";
