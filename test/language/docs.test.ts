// In the docs, a `wfc` fence holds steps. A `yaml` fence before it is their frontmatter, and a `json` fence after it is
// what a run prints. A `markdown` fence is a whole workflow.
import { readFileSync } from "node:fs";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { expect, test } from "vitest";
import { TOOLS } from "../../src/builtins/tools.js";
import { KEYS } from "../../src/frontends/runeflow/steps/keys.js";
import { inPackage } from "../../src/package-root.js";
import { compile } from "../support/compile.js";
import { OPENAI } from "../support/model-server.js";
import { outputsOf, Project, skill } from "../support/project.js";

const page = (name: string) => readFileSync(inPackage("docs", `${name}.md`), "utf8");

const examples = ["language", "tools", "models", "agents", "mcp"].flatMap((name) => {
  const nodes = unified().use(remarkParse).parse(page(name)).children;
  const fence = (index: number, language: string) => {
    const node = nodes[index];
    return node?.type === "code" && node.lang === language ? node.value : undefined;
  };
  return nodes.flatMap((node, index) => {
    const steps = fence(index, "wfc");
    const source = steps ? skill(fence(index - 1, "yaml") ?? OPENAI, steps) : fence(index, "markdown");
    return source
      ? { file: `${name}-line-${node.position.start.line}.md`, source, prints: fence(index + 1, "json") }
      : [];
  });
});

test("every example in the docs checks without a warning", async () => {
  const project = new Project(Object.fromEntries(examples.map(({ file, source }) => [file, source])));
  project.write("release-notes.md", readFileSync(inPackage("examples", "release-notes.md")));
  const { stdout } = await project.wfc("check", ...examples.map(({ file }) => file), "--format", "json");
  expect(JSON.parse(stdout)).toEqual({ valid: true, issues: [] });
});

test.each(examples.filter(({ prints }) => prints))("$file prints what the docs say", async ({ source, prints }) => {
  const project = new Project({ "skill.md": source });
  await compile(project);
  expect(outputsOf(await project.run())).toEqual(JSON.parse(prints));
});

test("the docs name every key of a step, and every tool", () => {
  const keys = [...new Set([...KEYS.values()].flat())];
  expect(
    keys.filter((key) => !new RegExp(`\`${key}[\`:]|\\b${key}[:=]`).test(page("language") + page("agents"))),
  ).toEqual([]);
  const tools = [...TOOLS].filter(([, { runtime }]) => runtime).map(([name]) => name);
  expect(tools.filter((name) => !page("tools").includes(`| \`${name}\``))).toEqual([]);
});
