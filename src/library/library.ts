import type { RunResult } from "../../runtime-lib/api.js";
import { didYouMean } from "../../runtime-lib/nearest.js";
import { noPaint } from "../../runtime-lib/progress/paint.js";
import { cachedScript, loadScript } from "../cache/scripts.js";
import { TARGETS, type TargetName } from "../codegen/targets.js";
import { reportOf } from "../diagnostics/render-machine.js";
import { renderPretty } from "../diagnostics/render-pretty.js";
import { DEFAULT_FORMAT, type FormatName, WRITERS } from "../frontends/writers.js";
import { buildOutput } from "../pipeline/build-output.js";
import { checkAll } from "../pipeline/check-all.js";
import { convertFile } from "../pipeline/convert.js";
import { replaceFiles } from "../support/replace-files.js";
import { UsageError } from "../support/usage-error.js";
import type * as Api from "./api.js";

/** A misspelt `resume` or `runId` would start a new run, and repeat what the old one has done. */
const RUN_OPTIONS: Record<keyof (Api.RunOptions & Api.CheckOptions), true> = {
  runtime: true,
  runId: true,
  resume: true,
  answers: true,
  runsDir: true,
  budget: true,
  reuseFrom: true,
  rerun: true,
  keep: true,
  env: true,
  skip: true,
  only: true,
  signal: true,
};

export const check: typeof Api.check = async (paths, options) =>
  reportOf((await checkAll([paths].flat(), options)).diagnostics.list());

export const build: typeof Api.build = async (file, { write = true, target, ...options } = {}) => {
  const chosen = target && oneOf<TargetName>(TARGETS, target, "target");
  const { diagnostics, files = [] } = await buildOutput(file, { ...options, target: chosen });
  if (write) replaceFiles(files);
  return { ...reportOf(diagnostics.list()), files };
};

export const run: typeof Api.run = async <Outputs>(
  file: string,
  inputs?: unknown,
  { runtime, ...options }: Api.RunOptions & Api.CheckOptions = {},
) => {
  for (const name of Object.keys(options)) oneOf(RUN_OPTIONS, name, "option");
  const { path, checked } = await cachedScript(file, { runtime });
  if (path === undefined) {
    const list = checked?.diagnostics.list() ?? [];
    throw Object.assign(new Error(renderPretty(list, noPaint)), {
      name: "InvalidWorkflow",
      issues: reportOf(list).issues,
    });
  }
  return (await (await loadScript(path)).run(inputs, options)) as RunResult<Outputs>;
};

export const convert: typeof Api.convert = async (file, { to = DEFAULT_FORMAT, output, lossy } = {}) => {
  const writer = await WRITERS[oneOf<FormatName>(WRITERS, to, "format")]();
  const { diagnostics, text } = await convertFile(file, writer, output ?? writer.usualPath, { lossy });
  return { ...reportOf(diagnostics.list()), text };
};

/** A caller in JavaScript has had no type check. */
function oneOf<Name extends string>(table: Record<Name, unknown>, name: string, what: string): Name {
  if (Object.hasOwn(table, name)) return name as Name;
  const names = Object.keys(table);
  throw new UsageError(`There is no ${what} ${name}.${didYouMean(name, names) || ` There are: ${names.join(", ")}.`}`);
}
