import { basename } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { positionOf } from "../../src/diagnostics/position.js";
import { type FormatName, WRITERS } from "../../src/frontends/writers.js";
import { checkFile } from "../../src/pipeline/compile.js";
import { convertFile } from "../../src/pipeline/convert.js";
import { plainIr } from "./ir.js";
import type { Project } from "./project.js";

const ODD_PIECES = [
  ...["word", " ", "\n", "\n\n", "\t", "\r", "{{ x }}", "{{", "}}", "$HOME", "#", ": ", "- ", "'", '"', "\\", "`"],
  ...["```", "yes", "null", "1.0", "é", "😀", "\u0085", "\u2028", "\x7f", "---", "|", "# Task\n\n"],
];

/** Texts that are syntax in one format or another. */
export const oddText = fc
  .array(fc.constantFrom(...ODD_PIECES), { minLength: 1, maxLength: 6 })
  .map((pieces) => pieces.join(""))
  .filter((text) => text.trim() !== "");

/** Writes `out` if the conversion gives a text. Each loss is its line and its message. */
export async function convert(project: Project, file: string, to: FormatName, out: string, lossy = false) {
  const { text, diagnostics } = await convertFile(project.at(file), await WRITERS[to](), project.at(out), { lossy });
  if (text !== undefined) project.write(out, text);
  const losses = diagnostics
    .list()
    .filter(({ code, severity }) => severity === "error" || code === "lost-in-conversion")
    .map(({ span, message }) => `${positionOf(span.source, span.start).line}: ${message}`);
  return { text, losses };
}

/** Converts a file that must lose nothing. */
export async function converted(project: Project, file: string, to: FormatName, out: string): Promise<string> {
  const { text, losses } = await convert(project, file, to, out);
  expect(losses, project.read(file)).toEqual([]);
  return text ?? "";
}

export async function irOf(project: Project, file: string) {
  const { typed, diagnostics } = await checkFile(project.at(file));
  const errors = diagnostics.list().filter(({ severity }) => severity === "error");
  expect(
    errors.map(({ message }) => message),
    project.read(file),
  ).toEqual([]);
  return plainIr(typed?.workflow);
}

/** `file` must give the same IR after a conversion to its own format, and after one by way of Markdown. */
export async function expectRoundTrips(project: Project, file: string, format: FormatName): Promise<void> {
  const original = await irOf(project, file);
  const back = `workflows/back/${basename(file)}`;
  await converted(project, file, format, back);
  expect(await irOf(project, back)).toEqual(original);
  await converted(project, file, "runeflow", "between.md");
  await converted(project, "between.md", format, back);
  expect(await irOf(project, back)).toEqual(original);
}
