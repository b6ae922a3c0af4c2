import type { Controls } from "../../runtime-lib/script/controls.js";
import { shellQuote } from "../../runtime-lib/shell-quote.js";
import { type CacheOptions, cachedScript, openScript } from "../cache/scripts.js";
import type { StepTable } from "../hosts/step-table.js";
import type { Checked } from "../pipeline/compile.js";
import { EXIT, tellDiagnostics } from "./output.js";

export interface OpenWorkflow {
  controls: Controls;
  /** Checks it now, if the script came from the cache. */
  checked(): Promise<Checked>;
  /** Absent for a workflow that is written as code. */
  stepTable(): Promise<StepTable | undefined>;
}

/** Loads a workflow's script, and tells what building it has found. Gives nothing if it has errors. */
export async function openWorkflow(file: string, options: CacheOptions): Promise<OpenWorkflow | undefined> {
  let { path, checked } = await cachedScript(file, options);
  if (checked) tellDiagnostics(checked.diagnostics);
  if (path === undefined) return undefined;
  const checkOnce = async () => (checked ??= await (await import("../pipeline/compile.js")).checkFile(file, options));
  return {
    controls: await openScript(path),
    checked: checkOnce,
    async stepTable() {
      const { typed } = await checkOnce();
      return typed && new (await import("../hosts/step-table.js")).StepTable(typed);
    },
  };
}

/** The workflow's inputs and the script's flags, for a command that takes them. */
export async function showHelp(name: string, file: string, options: CacheOptions): Promise<number> {
  const workflow = await openWorkflow(file, options);
  const command = commandLine(name, file, { runtime: options.runtime });
  return workflow ? workflow.controls.main({ args: ["--help"], command }) : EXIT.failure;
}

/** The start of the command that a script's messages tell the user to type. */
export function commandLine(name: string, file: string, options: Record<string, string | undefined>): string {
  const flags = Object.entries(options).flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}`, value]));
  return ["wfc", name, file, ...flags].map(shellQuote).join(" ");
}

/** By name, since a script has error classes of its own. */
export const isRefusal = (error: unknown): error is Error => error instanceof Error && error.name === "Refusal";
