import type { DataFormat } from "../formats.js";

export const relayflows: DataFormat = { looksLike: "relayflows", recognises: () => false, read: () => undefined };
