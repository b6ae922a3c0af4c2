import { shellQuote } from "../../runtime-lib/shell-quote.js";
import type { CompileOptions } from "../compile.js";
import { openWorkflow } from "./open-workflow.js";
import { EXIT } from "./output.js";

export interface RunCommandOptions extends CompileOptions {
  recordFixture?: string;
}

export async function run(file: string, args: string[], { runtime }: RunCommandOptions): Promise<number> {
  const { controls } = await openWorkflow(file, { runtime });
  return controls ? controls.main({ args, command: commandLine("run", file, { runtime }) }) : EXIT.failure;
}

/** The start of the command that a script's messages tell the user to type. */
export function commandLine(name: string, file: string, options: Record<string, string | undefined>): string {
  const flags = Object.entries(options).flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}`, value]));
  return ["wfc", name, file, ...flags].map(shellQuote).join(" ");
}
