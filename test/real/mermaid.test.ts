// `wfc graph`, rendered by Mermaid itself with its default limits.
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { HOSTILE_LABELS, hostileSpec, KEYWORDS, transforms } from "../inspect/workflows.js";
import { exits, Project, skill } from "../support/project.js";
import { screenshot, useBrowser } from "./browser.js";

const newPage = useBrowser();

/** The lines of each node's label. */
async function render(p: Project, file: string, name: string): Promise<string[][]> {
  const chart = exits(0, await p.wfc("graph", file)).stdout;
  const page = await newPage();
  await page.addScriptTag({ path: createRequire(import.meta.url).resolve("mermaid/dist/mermaid.min.js") });
  await page.evaluate(async (text) => {
    document.body.innerHTML = (await mermaid.render("chart", text)).svg;
  }, chart);
  await screenshot(page, `mermaid-${name}`);
  const labels = await page.locator(".node .nodeLabel").allInnerTexts();
  return labels.map((label) => label.replaceAll("\u200b", "").trim().split("\n"));
}

test("keywords and markup come out as the text that they are", async () => {
  const labels = await render(new Project({ "a.flow.json": hostileSpec() }), "a.flow.json", "hostile");
  const captions = HOSTILE_LABELS.map((text) => `shell: true # ${text}`);
  expect(labels.flat()).toEqual(expect.arrayContaining([...KEYWORDS, ...captions]));
});

test.each([
  ["markdown", "test/fixtures/journals/v1-waiting/skill.md", "confirm"],
  ["release", "examples/release.md", "decide"],
  ["flowai", "examples/flowai/.flowai-workflow/fix-bug", "review"],
  ["runner", "examples/runner/workflows/changelog.json", "commit:write"],
  ["relayflows", "examples/relayflows/repair.flow.yaml", "retest"],
])("%s renders", async (name, file, step) => {
  expect((await render(new Project(), inPackage(file), name)).map(([id]) => id)).toContain(step);
});

test.each([
  [501, 501],
  [502, 84],
  [1000, 100],
])("%i steps render as %i nodes", async (steps, nodes) => {
  const p = new Project({ "skill.md": skill("", transforms(steps)) });
  expect(await render(p, "skill.md", String(steps))).toHaveLength(nodes);
});
