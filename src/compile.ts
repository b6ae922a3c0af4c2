// The pipeline: text → IR → typed IR → files.
import type { Analyses } from "./check/analysis.js";
import { checkWorkflow } from "./check/check.js";
import { checkBuildable } from "./codegen/buildable.js";
import type { OutputFile } from "./codegen/generate.js";
import { Diagnostics } from "./diagnostics/diagnostics.js";
import { Loader } from "./frontends/loader.js";
import { isCodeFile, readAny } from "./frontends/read-any.js";
import type { Source } from "./ir/source.js";
import type { Workflow } from "./ir/workflow.js";

export interface Checked {
  diagnostics: Diagnostics;
  /** The real paths of the workflow and of all that it includes. */
  sources: ReadonlySet<string>;
  included: Loader["included"];
  /** Absent if there are errors, and for a workflow that is written as code. */
  typed?: { workflow: Workflow; analyses: Analyses };
}

export interface CompileOptions {
  /** The path of a runtime module: the author's own tools, providers and hooks. */
  runtime?: string;
}

interface CheckFileOptions extends CompileOptions {
  /** May change the file's text before it is read. It is for callers that need the IR. */
  prepare?: (source: Source) => Source;
}

export interface BuildFileOptions extends CompileOptions {
  dts?: boolean;
}

type Built = Checked & { files?: OutputFile[] };

/** A workflow that is written as code has no IR. */
async function compileCode(path: string, target?: { out: string; dts?: boolean }): Promise<Built> {
  const loader = new Loader(new Diagnostics());
  const { compileFlow } = await import("./frontends/relayflows/typescript/compile-flow.js");
  const files = await compileFlow(path, loader, target);
  return { diagnostics: loader.diagnostics, sources: loader.files, included: loader.included, files };
}

export async function checkFile(path: string, { prepare }: CheckFileOptions = {}): Promise<Checked> {
  if (isCodeFile(path) && !prepare) return compileCode(path);
  const diagnostics = new Diagnostics();
  const loader = new Loader(diagnostics);
  const read = prepare && ((source: Source) => readAny(prepare(source), loader));
  const workflow = loader.workflow(path, undefined, read);
  const analyses = workflow && (await checkWorkflow(workflow, diagnostics));
  return {
    diagnostics,
    sources: loader.files,
    included: loader.included,
    typed: workflow && analyses && !diagnostics.hasErrors ? { workflow, analyses } : undefined,
  };
}

/** Gives no files if there are errors. Writes nothing. */
export async function buildFile(path: string, out: string, options: BuildFileOptions = {}): Promise<Built> {
  if (isCodeFile(path)) return compileCode(path, { out, ...options });
  const checked = await checkFile(path, { runtime: options.runtime });
  const { typed, diagnostics } = checked;
  if (typed) checkBuildable(typed.workflow, diagnostics);
  if (!typed || diagnostics.hasErrors) return checked;
  const { generate } = await import("./codegen/generate.js");
  return { ...checked, files: await generate(typed.workflow, typed.analyses, out, options) };
}
