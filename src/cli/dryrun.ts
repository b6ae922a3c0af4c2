import { messageOf, Refusal } from "../../runtime-lib/errors.js";
import { printable } from "../../runtime-lib/progress/format.js";
import { paintFor } from "../../runtime-lib/progress/paint.js";
import { parseArguments } from "../../runtime-lib/script/arguments.js";
import { isTerminal, STDOUT } from "../../runtime-lib/script/streams.js";
import { type CompileOptions, checkForBuild } from "../compile.js";
import { isCodeFile } from "../frontends/read-any.js";
import { rehearse } from "../hosts/dryrun/rehearse.js";
import { rehearsalAsJson, rehearsalAsText } from "../hosts/dryrun/report.js";
import { commandLine, openWorkflow } from "./open-workflow.js";
import { EXIT, print, tellDiagnostics, UsageError } from "./output.js";

export async function dryrun(file: string, args: string[], { runtime }: CompileOptions): Promise<number> {
  if (isCodeFile(file)) return listCalls(file, args, { runtime });
  const workflow = await openWorkflow(file, { runtime, hosting: "rehearse" });
  const outline = await workflow?.outline();
  if (!workflow || !outline) return EXIT.failure;
  const { controls } = workflow;
  try {
    const { inputs, options, json, verbosity, show } = parseArguments(args, (await controls.workflow()).meta);
    if (show) return await controls.main({ args, command: commandLine("dryrun", file, { runtime }) });
    const rehearsal = await rehearse(controls, outline, inputs, options);
    const paint = paintFor(isTerminal(STDOUT));
    print(json ? rehearsalAsJson(rehearsal) : rehearsalAsText(rehearsal, paint, { showsAll: verbosity === "all" }));
    return rehearsal.error ? EXIT.failure : EXIT.success;
  } catch (error) {
    const isRefusal = error instanceof Refusal || error instanceof controls.errors.Refusal;
    throw isRefusal ? new UsageError(printable(messageOf(error))) : error;
  }
}

/** Even loading a workflow that is written as code could have effects, so its text alone is read. */
async function listCalls(file: string, args: string[], options: CompileOptions): Promise<number> {
  const { diagnostics, subject } = await checkForBuild(file, options);
  await tellDiagnostics(diagnostics);
  if (!subject || !("authored" in subject) || diagnostics.hasErrors) return EXIT.failure;
  const { calls, plan } = subject.authored;
  print(args.includes("--json") ? JSON.stringify({ calls }, null, 2) : printable(`${plan}\n\nNothing was run.`));
  return EXIT.success;
}
