// esbuild's complaints about an author's code, at their places. The build must have had `/` as its working folder.
import { basename, dirname, join, relative, resolve } from "node:path";
import type { BuildFailure, Message } from "esbuild";
import { Diagnostics } from "../../diagnostics/diagnostics.js";
import { type Source, type Span, startOf } from "../../ir/source.js";
import { realPath } from "../../support/real-path.js";
import { readSource } from "../sources.js";

/** An absolute path, as the user who named `source` would name it. */
export const pathFrom = (source: Source, file: string): string =>
  join(dirname(source.path), relative(dirname(source.path), file));

/** Throws anything that is not a build's failure. */
export function messagesOf(error: unknown): Message[] {
  const { errors } = error as Partial<BuildFailure>;
  if (!errors) throw error;
  return errors;
}

/** The wording for a message about an import, if it is one. */
export function importProblem({ text, location }: Message): { message: string; help: string } | undefined {
  const [, extension] = /^No loader is configured for "(\.[MC]?[JT]S)" files/i.exec(text) ?? [];
  if (extension)
    return { message: `Node knows no \`${extension}\` files.`, help: "Write the extension in lower case." };
  // The first byte of UTF-16's byte order mark.
  if (location && /^Unexpected "\\xf[ef]"/.test(text))
    return { message: `\`${basename(location.file)}\` is not UTF-8 text.`, help: "Save it with that encoding." };
  const [, missing] = /^Could not resolve "(.*)"$/.exec(text) ?? [];
  const [, absent] = /^No matching export in ".*" for import "(.*)"$/.exec(text) ?? [];
  if (absent) return { message: `That module exports no \`${absent}\`.`, help: "Check the name." };
  if (!missing) return undefined;
  const help = missing.startsWith(".") ? "Check the path." : "Install the package: the script will hold a copy.";
  return { message: `\`${missing}\` cannot be found.`, help };
}

export function placeOf({ location }: Pick<Message, "location">, entry: Source): Span {
  if (!location) return startOf(entry);
  const file = resolve("/", location.file);
  const source = file === realPath(entry.path) ? entry : readSource(pathFrom(entry, file), new Diagnostics());
  if (!source) return startOf(entry);
  const lines = source.text.split("\n");
  const lineStart = lines.slice(0, location.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
  // esbuild counts bytes.
  const at = (bytes: number) =>
    lineStart +
    Buffer.from(location.lineText)
      .toString("utf8", 0, bytes)
      .replace(/^\ufeff/, "").length;
  return { source, start: at(location.column), end: at(location.column + location.length) };
}
