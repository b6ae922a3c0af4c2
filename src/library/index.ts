import { loadChunk } from "../cache/chunks.js";

export const { check, build, run, convert } = loadChunk("library.chunk") as typeof import("./library.js");
