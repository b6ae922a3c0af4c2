import type { DataFormat } from "../formats.js";

export const runner: DataFormat = { looksLike: "runner", recognises: () => false, read: () => undefined };
