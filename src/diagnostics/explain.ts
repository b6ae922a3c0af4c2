import { CATALOGUE, type Code, isCode, SECTIONS } from "./catalogue/index.js";
import type { Example } from "./define.js";

/** An example as two whole files. */
export function exampleFiles({ file, frontmatter, workflow, fix: [mistake, mended] }: Example): {
  wrong: string;
  right: string;
} {
  const right = file
    ? `${workflow}\n`
    : `${frontmatter ? `---\n${frontmatter}\n---\n` : ""}\`\`\`runeflow\n${workflow}\n\`\`\`\n`;
  return { right, wrong: right.replace(mended, () => mistake) };
}

/** Markdown, for the terminal and for the docs. */
export function explain(code: Code): string {
  const { severity, explanation, example } = CATALOGUE[code];
  const { wrong, right } = exampleFiles(example);
  const fenced = (file: string) => `\`\`\`\`${example.file?.split(".").at(-1) ?? "markdown"}\n${file}\`\`\`\``;
  const beside = example.files ? ` (with \`${Object.keys(example.files).join("`, `")}\` beside it)` : "";
  return [
    `### ${code}`,
    `${severity === "error" ? "Error" : "Warning"}. ${explanation}`,
    `Wrong${beside}:`,
    fenced(wrong),
    "Right:",
    fenced(right),
  ].join("\n\n");
}

/** docs/diagnostics.md */
export function diagnosticsPage(): string {
  const sections = Object.entries(SECTIONS).flatMap(([title, section]) => [
    `## ${title}`,
    ...Object.keys(section).filter(isCode).map(explain),
  ]);
  const intro =
    "Every error and warning that wfc gives. `wfc explain CODE` prints one entry. This page is made from the catalogue by `npm run docs`.";
  return `${["# Diagnostics", intro, ...sections].join("\n\n")}\n`;
}
