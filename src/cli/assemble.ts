import { printable } from "../../runtime-lib/progress/format.js";
import type { Launch } from "../../runtime-lib/script/main.js";
import { checkStepsBuildable } from "../codegen/buildable.js";
import { Diagnostics } from "../diagnostics/diagnostics.js";
import { contextAsMarkdown, contextOf, isTarget } from "../hosts/assemble/context.js";
import { ASSEMBLIES_FOLDER } from "../hosts/assemble/folder.js";
import { Assembly } from "../hosts/assemble/host.js";
import type { Place, StepTable } from "../hosts/step-table.js";
import type { CompileOptions } from "../pipeline/compile.js";
import { assertNotSource } from "../pipeline/output-guard.js";
import { UsageError } from "../support/usage-error.js";
import { commandLine, openWorkflow, showHelp } from "./open-workflow.js";
import { asksForHelp, EXIT, tell, tellDiagnostics } from "./output.js";
import { deliver } from "./write-files.js";

export interface AssembleOptions extends CompileOptions {
  step?: string;
  output?: string;
  format: "markdown" | "json";
}

export async function assemble(file: string, args: string[], options: AssembleOptions): Promise<number> {
  const { runtime, step, output, format } = options;
  if (asksForHelp(args)) return showHelp("assemble", file, { runtime, hosting: "assemble" });
  const workflow = await openWorkflow(file, { runtime, hosting: "assemble" });
  if (!workflow) return EXIT.failure;
  const stepTable = await workflow.stepTable();
  if (!stepTable) throw new UsageError(`${file} is a program, whose steps are not known before it has run them.`);
  if (output !== undefined) assertNotSource(output, (await workflow.checked()).sources);
  const place = targetOf(step, stepTable);
  const host = new Assembly(stepTable, place, step ?? "", workflow.controls.errors);
  const diagnostics = new Diagnostics();
  checkStepsBuildable(host.workingSteps, diagnostics);
  tellDiagnostics(diagnostics);
  if (diagnostics.hasErrors) return EXIT.failure;

  const launch: Launch = {
    args: ["--runs-dir", ASSEMBLIES_FOLDER, ...args],
    command: commandLine("assemble", file, { step, output, format: format === "json" ? format : undefined, runtime }),
    host,
    conclude({ status, waiting, run_id }) {
      const { found, ran } = host;
      if (!found || !isTarget(place.step)) {
        if (status !== "success" && waiting?.length !== 0) return undefined;
        tell(`With these inputs, the run does not come to ${printable(step ?? "")}.`);
        return EXIT.failure;
      }
      const context = contextOf(place.step, found.path, found.inputs);
      const text =
        format === "json"
          ? JSON.stringify({ ...context, run_id, ran, notes: notesOn(ran) }, null, 2)
          : contextAsMarkdown(context);
      return deliver(text, output);
    },
  };
  return workflow.controls.main(launch, host.narrow);
}

const notesOn = (ran: Assembly["ran"]) =>
  ran.flatMap(({ path, kind }) =>
    kind === "llm" || kind === "agent" ? `The step ${path} ran, and spent tokens.` : [],
  );

function targetOf(key: string | undefined, stepTable: StepTable): Place {
  const names = (places: Place[]) => places.map(({ name }) => name).join(", ");
  const targets = stepTable.places.filter(({ step }) => isTarget(step));
  const choice =
    targets.length > 0 ? ` Its model and agent steps are: ${names(targets)}.` : " It has no model or agent step.";
  if (key === undefined) throw new UsageError(`Name one of the workflow's steps with --step.${choice}`);
  const [place, ...others] = stepTable.find(key);
  if (!place) throw new UsageError(`The workflow has no step ${key}.${stepTable.suggest(key) || choice}`);
  if (others.length > 0) throw new UsageError(`${key} could be any of ${names([place, ...others])}. Give its path.`);
  if (!isTarget(place.step)) throw new UsageError(`The workflow's step ${key} has no prompt.${choice}`);
  return place;
}
