import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";
import { importModule } from "../import-module.js";

const loaded = new Map<string, { script: Script; exports: unknown }>();

/**
 * Evaluates one of the compiler's CommonJS bundles, from V8's code cache where that fits this Node.
 * Node 20 has no compile cache of its own, and compiling is most of what a short command would cost.
 */
export function loadBundle(file: string): unknown {
  const known = loaded.get(file);
  if (known) return known.exports;
  // The bundles are ASCII, and Latin-1 is the cheapest way to a string.
  const script = new Script(readFileSync(file, "latin1"), { filename: file, cachedData: readCache(file) });
  const module = { exports: {} };
  const evaluate = script.runInThisContext();
  evaluate(
    module,
    module.exports,
    createRequire(file),
    file,
    dirname(file),
    pathToFileURL(file).href,
    loadBundle,
    importModule,
  );
  loaded.set(file, { script, exports: module.exports });
  return module.exports;
}

/** The parameters that the build wraps each bundle in, in the order that `loadBundle` passes them. */
export const BUNDLE_PARAMETERS = "module, exports, require, __filename, __dirname, bundleUrl, loadBundle, nativeImport";

/** For the build, after it has run the commands once: the caches then hold the functions that these use. */
export function saveCodeCaches(): void {
  for (const [file, { script }] of loaded) writeFileSync(`${file}.cache`, script.createCachedData());
}

function readCache(file: string): Buffer | undefined {
  try {
    return readFileSync(`${file}.cache`);
  } catch {
    return undefined; // The build has not made it yet.
  }
}
