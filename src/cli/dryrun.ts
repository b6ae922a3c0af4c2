import { INPUT_META } from "../../runtime-lib/flow/input.js";
import { printable } from "../../runtime-lib/progress/format.js";
import { paintFor } from "../../runtime-lib/progress/paint.js";
import { parseArguments } from "../../runtime-lib/script/arguments.js";
import { helpText } from "../../runtime-lib/script/help.js";
import { isTerminal, STDOUT } from "../../runtime-lib/script/streams.js";
import { isCodeFile } from "../frontends/read-any.js";
import { rehearse } from "../hosts/dryrun/rehearse.js";
import { rehearsalAsJson, rehearsalAsText } from "../hosts/dryrun/report.js";
import { type CompileOptions, checkForBuild } from "../pipeline/compile.js";
import { UsageError } from "../support/usage-error.js";
import { commandLine, isRefusal, openWorkflow } from "./open-workflow.js";
import { EXIT, print, tellDiagnostics } from "./output.js";

export async function dryrun(file: string, args: string[], { runtime }: CompileOptions): Promise<number> {
  try {
    return await (isCodeFile(file) ? listCalls : rehearseSteps)(file, args, runtime);
  } catch (error) {
    throw isRefusal(error) ? new UsageError(printable(error.message)) : error;
  }
}

async function rehearseSteps(file: string, args: string[], runtime: string | undefined): Promise<number> {
  const workflow = await openWorkflow(file, { runtime, hosting: "rehearse" });
  const stepTable = await workflow?.stepTable();
  if (!workflow || !stepTable) return EXIT.failure;
  const { controls } = workflow;
  const { inputs, options, json, verbosity, show } = parseArguments(args, (await controls.workflow()).meta);
  if (show) return controls.main({ args, command: commandLine("dryrun", file, { runtime }) });
  const rehearsal = await rehearse(controls, stepTable, inputs, options);
  const paint = paintFor(isTerminal(STDOUT));
  print(json ? rehearsalAsJson(rehearsal) : rehearsalAsText(rehearsal, paint, { showsAll: verbosity === "all" }));
  return rehearsal.error ? EXIT.failure : EXIT.success;
}

/** Even loading a workflow that is written as code could have effects, so its text alone is read. */
async function listCalls(file: string, args: string[], runtime: string | undefined): Promise<number> {
  const meta = { name: file, ...INPUT_META };
  const { json, show } = parseArguments(args, meta);
  if (show === "help") {
    print(helpText(meta, commandLine("dryrun", file, {})));
    return EXIT.success;
  }
  const { diagnostics, subject } = await checkForBuild(file, { runtime });
  tellDiagnostics(diagnostics);
  if (!subject || !("authored" in subject) || diagnostics.hasErrors) return EXIT.failure;
  const { calls, plan } = subject.authored;
  print(json ? JSON.stringify({ calls }, null, 2) : printable(`${plan}\n\nNothing was run.`));
  return EXIT.success;
}
