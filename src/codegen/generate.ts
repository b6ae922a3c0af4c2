import { basename, dirname, relative, resolve } from "node:path";
import { VALIDATORS_MODULE } from "../bundling/in-memory.js";
import type { Analyses } from "../check/analysis.js";
import type { Workflow } from "../ir/workflow.js";
import { withoutExtension } from "../support/file-paths.js";
import { realPath } from "../support/real-path.js";
import { writeProgram } from "./program/program.js";
import { bundleScript, bundleValidators } from "./script/bundle.js";
import type { OutputFile, TargetOptions } from "./target.js";
import { compileValidators } from "./validators.js";

const declarations = () => import("./script/declarations.js");

/** As TypeScript wants it, which is by the name of the compiled file. */
const specifierFrom = (out: string, module: string) =>
  `./${relative(realPath(dirname(resolve(out))), module)}`
    .replace(/^\.\/(?=\.\.\/)/, "")
    .replace(/\.([cm]?)ts$/, ".$1js");

/** The files for `out`: a script, or, for a name in `.ts`, the program with its validators beside it. */
export async function generate(
  workflow: Workflow,
  analyses: Analyses,
  out: string,
  { dts, hosting }: TargetOptions = {},
): Promise<OutputFile[]> {
  const stem = withoutExtension(out);
  if (/\.m?ts$/i.test(out)) {
    const program = await writeProgram(workflow, analyses, `./${basename(stem)}.validators.mjs`, {
      isForPeople: true,
      runtimeSpecifier: workflow.runtime && specifierFrom(out, workflow.runtime.path),
    });
    const { prettify } = await import("./program/prettify.js");
    const source = { path: out, text: await prettify(program.typescript) };
    if (program.validators.length === 0) return [source];
    return [
      { path: `${stem}.validators.mjs`, text: await bundleValidators(compileValidators(program.validators)) },
      { path: `${stem}.validators.d.mts`, text: (await declarations()).validatorDeclarations(program) },
      source,
    ];
  }
  const program = await writeProgram(workflow, analyses, VALIDATORS_MODULE, { hosting });
  const validators = compileValidators(program.validators);
  const script = {
    path: out,
    text: await bundleScript(program.typescript, { validators, hosting, runtime: workflow.runtime, isEmitted: true }),
  };
  if (!dts) return [script];
  const { scriptDeclarations } = await declarations();
  return [{ path: `${stem}.d.mts`, text: await scriptDeclarations(program) }, script];
}
