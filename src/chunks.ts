// Loads the built compiler. Node 20 has no compile cache of its own, and compiling is most of what a short command would cost.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { Script } from "node:vm";
import { importModule } from "./import-module.js";
import { inPackage } from "./package-root.js";

export const CHUNK_EXTENSION = ".chunk";
/** What the build wraps each chunk in, in the order that `loadChunk` passes them. */
export const CHUNK_PARAMETERS = "module, exports, require, __filename, __dirname, loaderUrl, nativeImport";

export const chunkPath = (name: string): string => inPackage("dist", "chunks", name);

const loaded = new Map<string, { script: Script; exports: unknown }>();
const requireOther = createRequire(import.meta.url);
const requireAny = (name: string): unknown =>
  name.endsWith(CHUNK_EXTENSION) ? loadChunk(name.slice("./".length)) : requireOther(name);

/** Evaluates a chunk once, from V8's code cache where that fits this Node. */
export function loadChunk(name: string): unknown {
  const known = loaded.get(name);
  if (known) return known.exports;
  const file = chunkPath(name);
  // Chunks are ASCII, and Latin-1 is the cheapest way to a string.
  const script = new Script(readFileSync(file, "latin1"), { filename: file, cachedData: readCache(file) });
  const module = { exports: {} };
  script.runInThisContext()(module, module.exports, requireAny, file, dirname(file), import.meta.url, importModule);
  // Plain properties, where esbuild has getters that each use would call. No module of wfc exports a `let`.
  const exports = { __esModule: true, ...module.exports };
  loaded.set(name, { script, exports });
  return exports;
}

/** For the build, after it has run the commands once: the caches then hold the functions that these use. */
export function saveCodeCaches(): void {
  for (const [name, { script }] of loaded) writeFileSync(`${chunkPath(name)}.cache`, script.createCachedData());
}

function readCache(file: string): Buffer | undefined {
  try {
    return readFileSync(`${file}.cache`);
  } catch {
    return undefined; // The build has not made it yet.
  }
}
