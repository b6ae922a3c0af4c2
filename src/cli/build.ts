import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { shellQuote } from "../../runtime-lib/shell-quote.js";
import type { OutputFile } from "../codegen/generate.js";
import { buildFile } from "../compile.js";
import { realPath } from "../frontends/loader.js";
import { EXIT, tell, tellDiagnostics, UsageError } from "./output.js";
import { writeFiles } from "./write-files.js";

export interface BuildOptions {
  output?: string;
  dts?: boolean;
  check?: boolean;
  runtime?: string;
}

export async function build(
  file: string,
  { output = `${basename(resolve(file)).replace(/^\.|\.\w+$/g, "")}.mjs`, dts, check, runtime }: BuildOptions,
): Promise<number> {
  if (!/\.(mjs|m?ts)$/i.test(output) || /\.d\.m?ts$/i.test(output)) {
    throw new UsageError(
      `The output must end in .mjs for a script, or in .ts for the TypeScript program, but is ${output}.`,
    );
  }
  const { diagnostics, files, sources } = await buildFile(file, output, { dts, runtime });
  await tellDiagnostics(diagnostics);
  if (!files) return EXIT.failure;
  const source = files.find(({ path }) => sources.has(realPath(path)));
  if (source) throw new UsageError(`${source.path} is part of the workflow. Choose another output.`);

  if (check) {
    const stale = files.find((built) => !isCurrent(built));
    const flags = `${dts ? " --dts" : ""}${runtime ? ` --runtime ${shellQuote(runtime)}` : ""}`;
    const command = `wfc build ${shellQuote(file)} -o ${shellQuote(output)}${flags}`;
    tell(
      stale
        ? `${stale.path} is ${existsSync(stale.path) ? "out of date" : "missing"}. Run: ${command}`
        : `${output} is up to date.`,
    );
    return stale ? EXIT.failure : EXIT.success;
  }
  if (!writeFiles(files, output)) return EXIT.failure;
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
