import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { messageOf } from "../../runtime-lib/errors.js";
import { shellQuote } from "../../runtime-lib/shell-quote.js";
import type { OutputFile } from "../codegen/generate.js";
import { buildFile } from "../compile.js";
import { realPath } from "../frontends/loader.js";
import { EXIT, tell, tellDiagnostics, UsageError } from "./output.js";

export interface BuildOptions {
  output?: string;
  dts?: boolean;
  check?: boolean;
}

export async function build(
  file: string,
  { output = `${basename(resolve(file)).replace(/^\.|\.\w+$/g, "")}.mjs`, dts, check }: BuildOptions,
): Promise<number> {
  if (!/\.(mjs|m?ts)$/i.test(output) || /\.d\.m?ts$/i.test(output)) {
    throw new UsageError(
      `The output must end in .mjs for a script, or in .ts for the TypeScript program, but is ${output}.`,
    );
  }
  const { diagnostics, files, sources } = await buildFile(file, output, { dts });
  await tellDiagnostics(diagnostics);
  if (!files) return EXIT.failure;
  const source = files.find(({ path }) => sources.has(realPath(path)));
  if (source) throw new UsageError(`${source.path} is part of the workflow. Choose another output.`);

  if (check) {
    const stale = files.find((built) => !isCurrent(built));
    const command = `wfc build ${shellQuote(file)} -o ${shellQuote(output)}${dts ? " --dts" : ""}`;
    tell(
      stale
        ? `${stale.path} is ${existsSync(stale.path) ? "out of date" : "missing"}. Run: ${command}`
        : `${output} is up to date.`,
    );
    return stale ? EXIT.failure : EXIT.success;
  }
  try {
    writeAll(files);
  } catch (error) {
    tell(`Cannot write ${output}: ${messageOf(error)}`);
    return EXIT.failure;
  }
  tell(`Built ${output} (${Math.ceil(statSync(output).size / 1024)} KB).`);
  return EXIT.success;
}

/** Git may have checked the file out with other line ends. */
function isCurrent({ path, text }: OutputFile): boolean {
  return (
    statSync(path, { throwIfNoEntry: false })?.isFile() === true &&
    readFileSync(path, "utf8").replaceAll("\r\n", "\n") === text
  );
}

/** All files are written in full before any takes the place of an old one. */
function writeAll(files: OutputFile[]): void {
  const staged = files.map(({ path, text }) => {
    const target = realPath(path);
    return { target, text, temporary: join(dirname(target), `.${basename(target)}.${process.pid}.tmp`) };
  });
  try {
    for (const { target, text, temporary } of staged) {
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(temporary, text, { mode: text.startsWith("#!") ? 0o777 : 0o666 });
    }
    for (const { target, temporary } of staged) renameSync(temporary, target);
  } finally {
    for (const { temporary } of staged) if (existsSync(temporary)) rmSync(temporary);
  }
}
