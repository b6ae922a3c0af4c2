import type { CompileOptions } from "../pipeline/compile.js";
import { commandLine, openWorkflow } from "./open-workflow.js";
import { EXIT } from "./output.js";

export interface RunCommandOptions extends CompileOptions {
  recordFixture?: string;
}

export async function run(
  file: string,
  args: string[],
  { runtime, recordFixture }: RunCommandOptions,
): Promise<number> {
  const workflow = await openWorkflow(file, { runtime });
  if (!workflow) return EXIT.failure;
  const launch = { args, command: commandLine("run", file, { runtime, "record-fixture": recordFixture }) };
  if (recordFixture === undefined) return workflow.controls.main(launch);
  return (await import("./record.js")).runAndRecord(workflow, launch, recordFixture);
}
