import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { shellQuote } from "../../runtime-lib/shell-quote.js";
import type { OutputFile } from "../codegen/generate.js";
import { DEFAULT_TARGET, TARGET_OPTIONS, TARGETS } from "../codegen/targets.js";
import { type BuildFileOptions, buildFile } from "../compile.js";
import { realPath } from "../frontends/loader.js";
import { EXIT, tell, tellDiagnostics, UsageError } from "./output.js";
import { writeFiles } from "./write-files.js";

export interface BuildOptions extends BuildFileOptions {
  output?: string;
  check?: boolean;
}

export async function build(file: string, { output: chosen, check, ...options }: BuildOptions): Promise<number> {
  const target = await TARGETS[options.target ?? DEFAULT_TARGET]();
  const output = chosen ?? target.defaultOutput(basename(resolve(file)).replace(/^\.|\.\w+$/g, ""));
  const foreign = TARGET_OPTIONS.find((name) => options[name] && !target.options?.includes(name));
  if (foreign) throw new UsageError(`--${foreign} needs --target github-actions.`);
  const refusal = target.refuse(output, options);
  if (refusal) throw new UsageError(refusal);
  const { diagnostics, files, sources } = await buildFile(file, output, options);
  await tellDiagnostics(diagnostics);
  if (!files) return EXIT.failure;
  const source = files.find(({ path }) => sources.has(realPath(path)));
  if (source) throw new UsageError(`${source.path} is part of the workflow. Choose another output.`);

  if (check) {
    const stale = files.find((built) => !isCurrent(built));
    const command = ["wfc", "build", file, "-o", output, ...flagsOf(options)].map(shellQuote).join(" ");
    tell(
      stale
        ? `${stale.path} is ${existsSync(stale.path) ? "out of date" : "missing"}. Run: ${command}`
        : `${output} is up to date.`,
    );
    return stale ? EXIT.failure : EXIT.success;
  }
  if (!writeFiles(files, output)) return EXIT.failure;
  const bytes = files.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
  tell(`Built ${output} (${Math.ceil(bytes / 1024)} KB).`);
  return EXIT.success;
}

/** The options as they are typed. */
function flagsOf(options: BuildFileOptions): string[] {
  return Object.entries(options).flatMap(([name, value]) =>
    value === true ? `--${name}` : [value].flat().flatMap((item) => [`--${name}`, item]),
  );
}

/** Git may have checked the file out with other line ends. */
function isCurrent({ path, text }: OutputFile): boolean {
  return (
    statSync(path, { throwIfNoEntry: false })?.isFile() === true &&
    readFileSync(path, "utf8").replaceAll("\r\n", "\n") === text
  );
}
