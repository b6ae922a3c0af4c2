import type { DataFormat } from "../formats.js";

export const flowai: DataFormat = { looksLike: "flowai", recognises: () => false, read: () => undefined };
