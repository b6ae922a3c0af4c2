// Loads the built compiler. Node 20 has no compile cache, and compiling would be most of a short command's cost.
import { createRequire } from "node:module";
import { importModule } from "../support/import-module.js";
import { CHUNKS, chunkPath, compileWithCache } from "./code.js";

export const CHUNK_EXTENSION = ".chunk";
/** What the build wraps each chunk in, in the order that `loadChunk` passes them. */
export const CHUNK_PARAMETERS = "require, __filename, __dirname, loaderUrl, nativeImport";

const loaded = new Map<string, unknown>();
const requireOther = createRequire(import.meta.url);
const requireAny = (name: string): unknown =>
  name.endsWith(CHUNK_EXTENSION) ? loadChunk(name.slice("./".length)) : requireOther(name);

/** Evaluates a chunk once, from V8's code cache. */
export function loadChunk(name: string): unknown {
  const known = loaded.get(name);
  if (known) return known;
  const evaluate = compileWithCache(name).runInThisContext();
  const exports = evaluate(requireAny, chunkPath(name), CHUNKS, import.meta.url, importModule);
  loaded.set(name, exports);
  return exports;
}
