// Checks workflows in this process, which is fast enough for hundreds of cases.
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import type { Code } from "../../src/diagnostics/catalogue/index.js";
import { type Checked, checkFile } from "../../src/pipeline/compile.js";

export type Files = Record<string, string>;

/** Hands `use` the path of `text`, saved as `skill.md` beside `files`. */
export async function withFiles<T>(text: string, files: Files, use: (path: string) => Promise<T>): Promise<T> {
  const folder = fs.mkdtempSync(join(tmpdir(), "wfc-check-"));
  try {
    for (const [name, content] of Object.entries({ ...files, "skill.md": text })) {
      fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
      fs.writeFileSync(join(folder, name), content);
    }
    return await use(join(folder, "skill.md"));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

export const errorsOf = (diagnostics: Checked["diagnostics"]): string[] =>
  diagnostics.list().flatMap(({ severity, message }) => (severity === "error" ? message : []));

export const checkText = (text: string, files: Files = {}): Promise<Checked> => withFiles(text, files, checkFile);

/** One line for each diagnostic: its code and the text that it points at. */
export async function findings(text: string, files?: Files): Promise<string[]> {
  const { diagnostics } = await checkText(text, files);
  return diagnostics.list().map(({ code, span }) => `${code} ${span.source.text.slice(span.start, span.end)}`);
}

export async function expectClean(text: string, files?: Files): Promise<void> {
  const { diagnostics } = await checkText(text, files);
  const found = diagnostics.list().map(({ code, message }) => `${code}: ${message}`);
  expect(found, found.join(" ")).toEqual([]);
}

/** Each `«stretch»` of `marked` must draw one `code`, at exactly that place, and nothing else may be reported. */
export async function expectMarked(code: Code, marked: string, files?: Files): Promise<void> {
  const { diagnostics } = await checkText(marked.replace(/[«»]/g, ""), files);
  const list = diagnostics.list();
  const wanted = Array.from(marked.matchAll(/«(.*?)»/gs), ({ 1: stretch, index }) => {
    const start = marked.slice(0, index).replace(/[«»\r\uFEFF]/g, "").length;
    return `${code} at ${start}: ${stretch}`;
  });
  expect(wanted).not.toEqual([]);
  const found = list.map(
    ({ code, span }) => `${code} at ${span.start}: ${span.source.text.slice(span.start, span.end)}`,
  );
  expect(found, list.map(({ message }, index) => `${found[index]} (${message})`).join(" ")).toEqual(wanted);
}

export const fenced = (workflow: string, frontmatter = ""): string =>
  `${frontmatter && `---\n${frontmatter}\n---\n`}\`\`\`runeflow\n${workflow}\n\`\`\`\n`;

/** A declaration with one line for each key. */
export const declare = (header: string, ...keys: string[]): string =>
  `${header} {\n${keys.map((key) => `  ${key.replaceAll("\n", "\n  ")}\n`).join("")}}\n`;

export const blockText = (key: string, text: string): string => `${key}: |-\n${text.replace(/^/gm, "  ")}`;

export const cli = (id: string, command = "true", ...keys: string[]): string =>
  declare(`step ${id} type=cli`, blockText("command", command), ...keys);

/** The lines of a table that is written as one text. `⏎` stands for a line break within a row. */
export const rows = (table: TemplateStringsArray): string[] =>
  table.raw
    .join("")
    .replace(/\\(`|\$(?=\{))/g, "$1")
    .split("\n")
    .map((row) => row.trim().replaceAll("⏎", "\n"))
    .filter(Boolean);
