import { existsSync } from "node:fs";
import { basename, extname } from "node:path";
import type { Writer } from "../frontends/writer.js";
import { type FormatName, WRITERS } from "../frontends/writers.js";
import { convertFile } from "../pipeline/convert.js";
import { assertNotSource } from "../pipeline/output-guard.js";
import { UsageError } from "../support/usage-error.js";
import { EXIT, print, tell, tellDiagnostics } from "./output.js";
import { writeFiles } from "./write-files.js";

export interface ImportOptions {
  to: FormatName;
  output?: string;
  force?: boolean;
  lossy?: boolean;
}

export async function importFile(file: string, { to, output, force, lossy }: ImportOptions): Promise<number> {
  const writer = await WRITERS[to]();
  if (output !== undefined) assertNamedAs(to, writer, output);
  if (output !== undefined && existsSync(output) && !force)
    throw new UsageError(`${output} exists. Pass --force to replace it.`);

  const { diagnostics, sources, text } = await convertFile(file, writer, output ?? writer.usualPath, { lossy });
  tellDiagnostics(diagnostics);
  if (text === undefined) return EXIT.failure;
  if (output === undefined) {
    print(text.replace(/\n$/, ""));
    return EXIT.success;
  }
  // The result may still include that file, and with --lossy it holds less than the workflow did.
  assertNotSource(output, sources);
  if (!writeFiles([{ path: output, text }], output)) return EXIT.failure;
  tell(`Wrote ${output}.`);
  return EXIT.success;
}

/** Refuses an output that would not be read as a workflow in this format. */
export function assertNamedAs(
  format: FormatName,
  { extension, usualPath, settingsFile }: Writer,
  output: string,
): void {
  if (!extension.test(output)) {
    throw new UsageError(
      `A ${format} file ends in ${extname(usualPath)}, but the output is ${basename(output)}. Rename it, or choose its format with --to.`,
    );
  }
  if (basename(output) === settingsFile)
    throw new UsageError(`${output} would be read as the project's settings. Choose another output.`);
}
