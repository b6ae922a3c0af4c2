// Loads the built compiler. Node 20 has no compile cache, and compiling would be most of a short command's cost.
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { inPackage } from "../package-root.js";
import { importModule } from "../support/import-module.js";
import { compileWithCache } from "./code.js";

export const CHUNK_EXTENSION = ".chunk";
/** What the build wraps each chunk in, in the order that `loadChunk` passes them. */
export const CHUNK_PARAMETERS = "module, exports, require, __filename, __dirname, loaderUrl, nativeImport";

export const chunkPath = (name: string): string => inPackage("dist", "chunks", name);

const loaded = new Map<string, unknown>();
const requireOther = createRequire(import.meta.url);
const requireAny = (name: string): unknown =>
  name.endsWith(CHUNK_EXTENSION) ? loadChunk(name.slice("./".length)) : requireOther(name);

/** Evaluates a chunk once, from V8's code cache. */
export function loadChunk(name: string): unknown {
  const known = loaded.get(name);
  if (known) return known;
  const file = chunkPath(name);
  const script = compileWithCache(file);
  const module = { exports: {} };
  script.runInThisContext()(module, module.exports, requireAny, file, dirname(file), import.meta.url, importModule);
  // Plain properties, where esbuild has getters that each use would call. No module of wfc exports a `let`.
  const exports = { __esModule: true, ...module.exports };
  loaded.set(name, exports);
  return exports;
}
