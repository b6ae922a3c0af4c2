// The scripts that `wfc run` and its like build, kept for as long as what they were built from stays the same.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { RunOptions, RunResult } from "../../runtime-lib/api.js";
import { messageOf } from "../../runtime-lib/errors.js";
import type { Controls } from "../../runtime-lib/script/controls.js";
import type { Hosting } from "../codegen/target.js";
import { inPackage } from "../package-root.js";
import type { Checked, CompileOptions } from "../pipeline/compile.js";
import { importModule } from "../support/import-module.js";
import { replaceFiles } from "../support/replace-files.js";
import { inCache, prepareCache } from "./folder.js";
import { type Stamps, stampOf, stampsOf, stillHold } from "./stamps.js";

/** The stamps are the script's last line, so that one rename replaces both. */
const STAMPS_LINE = "\n// stamps: ";

export interface CachedScript {
  /** Absent if the workflow has errors. `node` can start it. */
  path?: string;
  /** Absent if nothing had to be built. */
  checked?: Checked;
}

export interface CacheOptions extends CompileOptions {
  hosting?: Hosting;
}

/** The script for a workflow as it is now. */
export async function cachedScript(
  file: string,
  { runtime, hosting = "run" }: CacheOptions = {},
): Promise<CachedScript> {
  const compiler = inPackage("dist", "wfc.cjs");
  const key = JSON.stringify([compiler, stampOf(compiler), process.cwd(), file, runtime, hosting]);
  const path = inCache(`${createHash("sha256").update(key).digest("hex").slice(0, 32)}.mjs`);
  if (isCurrent(path)) return { path };

  const startedAt = Date.now();
  const { buildFile } = await import("../pipeline/compile.js");
  const { files: [script] = [], ...checked } = await buildFile(file, path, { runtime, hosting });
  if (!script) return { checked };
  const stamps = Buffer.from(JSON.stringify(stampsOf(file, checked, startedAt) ?? null)).toString("base64");
  try {
    prepareCache();
    replaceFiles([{ path, text: `${script.text}${STAMPS_LINE}${stamps}\n` }]);
  } catch (error) {
    const message = `Cannot keep the script in ${inCache()}: ${messageOf(error)}. Set XDG_CACHE_HOME to a folder that can be written.`;
    throw Object.assign(error as Error, { message });
  }
  return { path, checked };
}

interface ScriptExports {
  run(inputs: unknown, options: RunOptions): Promise<RunResult<unknown>>;
  controls: Controls;
}

/** Evaluates a cached script in this process. It starts nothing. */
export function loadScript(path: string): Promise<ScriptExports> {
  // Node keeps a module by its URL, and the file may have been built again since.
  return importModule(`${pathToFileURL(path)}?${encodeURIComponent(stampOf(path))}`) as Promise<ScriptExports>;
}

export const openScript = async (path: string): Promise<Controls> => (await loadScript(path)).controls;

function isCurrent(path: string): boolean {
  try {
    const script = readFileSync(path, "latin1");
    const line = script.slice(script.lastIndexOf(STAMPS_LINE) + STAMPS_LINE.length);
    const stamps: Stamps | null = JSON.parse(Buffer.from(line, "base64").toString());
    return stamps !== null && stillHold(stamps);
  } catch {
    return false; // It is missing, or a crash has cut it short.
  }
}
