// In the docs, a `wfc` fence holds steps. A `yaml` fence right before it is their frontmatter, and a `json` fence right
// after it is what a run prints. A `markdown` fence is a whole workflow.
import { basename } from "node:path";
import { expect, test } from "vitest";
import { compile } from "../support/compile.js";
import { OPENAI } from "../support/model-server.js";
import { outputsOf, Project, skill } from "../support/project.js";
import { fencesOf, isWorkflow, PAGES, textOf } from "./pages.js";

const examples = PAGES.flatMap((page) => {
  const fences = fencesOf(page);
  return fences.flatMap((fence) => {
    const { start, end } = fence.position;
    const frontmatter = fences.find(({ lang, position }) => lang === "yaml" && position.end.line === start.line - 2);
    const prints = fences.find(({ lang, position }) => lang === "json" && position.start.line === end.line + 2);
    if (fence.lang !== "wfc" && !isWorkflow(fence)) return [];
    return {
      file: `${basename(page, ".md")}-line-${start.line}.${fence.lang === "ts" ? "flow.ts" : "md"}`,
      source: fence.lang === "wfc" ? skill(frontmatter?.value ?? OPENAI, fence.value) : fence.value,
      prints: prints?.value,
    };
  });
});

const projectOfExamples = () =>
  new Project({
    ...Object.fromEntries(examples.map(({ file, source }) => [file, source])),
    "release-notes.md": textOf("examples/release-notes.md"),
  });

test("every example checks without a warning", async () => {
  const { stdout } = await projectOfExamples().wfc("check", ...examples.map(({ file }) => file), "--format", "json");
  expect(JSON.parse(stdout)).toEqual({ valid: true, issues: [] });
});

test.each(examples)("$file builds, and prints what the page says", async ({ file, prints }) => {
  const project = projectOfExamples();
  await compile(project, file);
  if (prints) expect(outputsOf(await project.run())).toEqual(JSON.parse(prints));
});
