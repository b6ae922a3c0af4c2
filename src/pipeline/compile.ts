// The pipeline: text → IR → typed IR → files.

import type { Analyses } from "../check/analysis.js";
import { checkWorkflow } from "../check/check.js";
import { checkBuildable } from "../codegen/buildable.js";
import type { OutputFile, Subject, TargetOptions } from "../codegen/target.js";
import { DEFAULT_TARGET, TARGETS, type TargetName } from "../codegen/targets.js";
import { Diagnostics } from "../diagnostics/diagnostics.js";
import type { Mentions } from "../diagnostics/mentions.js";
import { link } from "../extensions/link.js";
import { Loader, type ReadFile } from "../frontends/loader.js";
import { isCodeFile, readAny, readCode } from "../frontends/read-any.js";
import { type Source, startOf } from "../ir/source.js";
import type { Workflow } from "../ir/workflow.js";

export interface Checked {
  diagnostics: Diagnostics;
  /** The real paths of the workflow and of all that it includes. */
  sources: ReadonlySet<string>;
  included: Loader["included"];
  consulted: Loader["consulted"];
  idleKeys?: Loader["idleKeys"];
  /** Absent if there are errors, and for a workflow that is written as code. */
  typed?: { workflow: Workflow; analyses: Analyses };
}

export interface CompileOptions {
  /** The path of a runtime module: the author's own tools, providers and hooks. */
  runtime?: string;
  /** In place of the disk, for a text that is not saved, or to keep some files from being read. */
  readFile?: ReadFile;
}

interface CheckFileOptions extends CompileOptions {
  /** May change the file's text before it is read. It is for callers that need the IR. */
  prepare?: (source: Source) => Source;
  /** Is told of each name that is looked up, for an editor. */
  mentions?: Mentions;
}

export interface BuildFileOptions extends CompileOptions, TargetOptions {
  target?: TargetName;
}

type Buildable = Checked & { subject?: Subject };

/** A workflow that is written as code has no IR. */
async function compileCode(
  path: string,
  readFile: ReadFile | undefined,
  { isBuilding = false } = {},
): Promise<Buildable> {
  const loader = new Loader(new Diagnostics(), readFile);
  const subject = await readCode(path, loader, isBuilding);
  return {
    diagnostics: loader.diagnostics,
    sources: loader.files,
    included: loader.included,
    consulted: loader.consulted,
    subject,
  };
}

export async function checkFile(
  path: string,
  { prepare, mentions, readFile, runtime }: CheckFileOptions = {},
): Promise<Checked> {
  if (isCodeFile(path) && !prepare) return compileCode(path, readFile);
  const diagnostics = new Diagnostics(mentions);
  const loader = new Loader(diagnostics, readFile);
  const read = prepare && ((source: Source) => readAny(prepare(source), loader));
  const workflow = loader.workflow(path, undefined, read);
  if (workflow) await link(workflow, runtime, loader);
  const analyses = workflow && (await checkWorkflow(workflow, diagnostics));
  return {
    diagnostics,
    sources: loader.files,
    included: loader.included,
    consulted: loader.consulted,
    idleKeys: loader.idleKeys,
    typed: workflow && analyses && !diagnostics.hasErrors ? { workflow, analyses } : undefined,
  };
}

/** Checks, and also finds what would keep a right workflow from being built. */
export async function checkForBuild(
  path: string,
  { runtime, readFile, hosting }: BuildFileOptions,
): Promise<Buildable> {
  if (isCodeFile(path)) {
    const compiled = await compileCode(path, readFile, { isBuilding: true });
    if (compiled.subject && runtime !== undefined) {
      compiled.diagnostics.add("cannot-build", compiled.subject.start, {
        what: "a flow with a runtime module",
        help: "Leave out `--runtime`. A flow imports the code that it needs.",
      });
    }
    return compiled;
  }
  const checked = await checkFile(path, { runtime, readFile });
  const { typed, diagnostics } = checked;
  if (!typed) return checked;
  // The other hosts call no tool or model, or only some, and so do not need the code of all.
  if (hosting === undefined || hosting === "run") checkBuildable(typed.workflow, diagnostics);
  return { ...checked, subject: { ...typed, start: startOf(typed.workflow.span.source) } };
}

/** Gives no files if there are errors. Writes nothing. */
export async function buildFile(
  path: string,
  out: string,
  options: BuildFileOptions = {},
): Promise<Checked & { files?: OutputFile[] }> {
  const { subject, ...checked } = await checkForBuild(path, options);
  if (!subject) return checked;
  const target = await TARGETS[options.target ?? DEFAULT_TARGET]();
  target.check(subject, checked.diagnostics, out, options);
  return checked.diagnostics.hasErrors ? checked : { ...checked, files: await target.files(subject, out, options) };
}
