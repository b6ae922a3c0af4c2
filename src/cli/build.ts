import { existsSync, readFileSync, statSync } from "node:fs";
import { shellQuote } from "../../runtime-lib/shell-quote.js";
import type { OutputFile } from "../codegen/target.js";
import { buildOutput } from "../pipeline/build-output.js";
import type { BuildFileOptions } from "../pipeline/compile.js";
import { EXIT, tell, tellDiagnostics } from "./output.js";
import { writeFiles } from "./write-files.js";

export interface BuildOptions extends BuildFileOptions {
  output?: string;
  check?: boolean;
}

export async function build(file: string, { output: chosen, check, ...options }: BuildOptions): Promise<number> {
  const { output, diagnostics, files } = await buildOutput(file, { ...options, output: chosen });
  tellDiagnostics(diagnostics);
  if (!files) return EXIT.failure;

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
    typeof value === "boolean"
      ? `--${value ? "" : "no-"}${name}`
      : [value].flat().flatMap((item) => [`--${name}`, item]),
  );
}

/** Git may have checked the file out with other line ends. */
function isCurrent({ path, text }: OutputFile): boolean {
  return (
    statSync(path, { throwIfNoEntry: false })?.isFile() === true &&
    readFileSync(path, "utf8").replaceAll("\r\n", "\n") === text
  );
}
