import { basename, resolve } from "node:path";
import { DEFAULT_TARGET, TARGET_OPTIONS, TARGETS } from "../codegen/targets.js";
import { UsageError } from "../support/usage-error.js";
import { type BuildFileOptions, buildFile } from "./compile.js";
import { assertNotSource } from "./output-guard.js";

/** Builds for the output that a user has named, or the usual one, if it is one that may be written. Writes nothing. */
export async function buildOutput(
  file: string,
  { output: chosen, ...options }: BuildFileOptions & { output?: string },
) {
  const target = await TARGETS[options.target ?? DEFAULT_TARGET]();
  const output = chosen ?? target.defaultOutput(basename(resolve(file)).replace(/^\.|\.\w+$/g, ""));
  const foreign = TARGET_OPTIONS.find((name) => options[name] && !target.options?.includes(name));
  if (foreign) throw new UsageError(`--${foreign} needs --target github-actions.`);
  const refusal = target.refuse(output, options);
  if (refusal) throw new UsageError(refusal);
  const { diagnostics, files, sources } = await buildFile(file, output, options);
  for (const { path } of files ?? []) assertNotSource(path, sources);
  return { output, diagnostics, files };
}
