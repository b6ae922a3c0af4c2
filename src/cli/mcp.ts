import { statSync } from "node:fs";
import { dirname } from "node:path";
import { serve } from "../mcp/server.js";
import type { Settings } from "../mcp/tools.js";
import { UsageError } from "../support/usage-error.js";
import { EXIT } from "./output.js";
import { abortOnSignals } from "./signals.js";

export interface McpOptions extends Settings {
  project: string;
}

export async function mcp({ project, ...settings }: McpOptions): Promise<number> {
  if (!statSync(project, { throwIfNoEntry: false })?.isDirectory()) throw new UsageError(`${project} is not a folder.`);
  process.chdir(project);
  // Desktop clients start their servers there.
  if (process.cwd() === dirname(process.cwd()))
    throw new UsageError("The root of the file system is no project. Name one with --project.");
  const { signal } = abortOnSignals();
  await serve(settings, signal);
  return EXIT.success;
}
