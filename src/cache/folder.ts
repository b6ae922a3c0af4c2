// wfc's folder in the user's cache. All in it can be made again.
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";

const KEPT_MS = 30 * 86_400_000;

export function inCache(name = ""): string {
  // Most commands never get here, and an import would load the module for them too.
  const root = process.env.XDG_CACHE_HOME || join(process.getBuiltinModule("node:os").homedir(), ".cache");
  return resolve(root, "wfc", name);
}

/** Before something is added: makes the folder, which only its owner may open, and removes what is old. */
export function prepareCache(): void {
  mkdirSync(inCache(), { recursive: true, mode: 0o700 });
  for (const path of readdirSync(inCache()).map((name) => inCache(name))) {
    const { mtimeMs = Date.now() } = statSync(path, { throwIfNoEntry: false }) ?? {};
    if (Date.now() - mtimeMs > KEPT_MS) rmSync(path, { recursive: true, force: true });
  }
}
