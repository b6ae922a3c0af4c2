import fc from "fast-check";
import { expect, test } from "vitest";
import { Diagnostics } from "../../src/diagnostics/diagnostics.js";
import { findWorkflows } from "../../src/frontends/discover.js";
import { parseJsonTree } from "../../src/frontends/shared/json.js";
import { toJson } from "../../src/frontends/shared/tree.js";
import { checkFile } from "../../src/pipeline/compile.js";
import { Project } from "../support/project.js";

const WORKFLOW = 'name: demo\nversion: "1"\nnodes:\n  a: { type: agent, label: Work, prompt: Work. }\n';

async function problemsOf(name: string, text: string): Promise<string[]> {
  const { diagnostics } = await checkFile(new Project({ [name]: text }).at(name));
  return diagnostics.list().map(({ span, message }) => `${span.start}: ${message}`);
}

test.each([
  ["workflow.yaml", "name: CI\non: push\njobs: {}\n", "a GitHub Actions workflow"],
  ["flow.json", '{ "name": "x", "version": 1, "nodes": [], "connections": {} }', "an n8n workflow"],
  ["a.yml", "colour: red\nsize: 3\n", "a mapping of `colour` and `size`"],
  ["a.yaml", "- one\n", "a list"],
  ["a.yaml", "# Nothing yet.\n", "empty"],
])("%s in no format is told what it looks like", async (name, text, what) => {
  expect(await problemsOf(name, text)).toEqual([expect.stringContaining(what)]);
});

test.each([
  ['{\n\t"a": 1,\n}', "9: This is not valid JSON: nothing follows this comma."],
  ['{ "a": 1 "b": 2 }', "9: This is not valid JSON: `,` should stand here."],
  ['{ "a": "b\n" }', "7: This is not valid JSON: this text is not closed on its line."],
  ["[1", "2: This is not valid JSON: a `[` is never closed."],
  ["// A note.\n{}", "0: This is not valid JSON: this is a comment."],
])("a mistake in JSON is located: %j", async (text, problem) => {
  expect(await problemsOf("a.json", text)).toEqual([problem]);
});

test.each([100, 100_000])("JSON that nests %i levels deep is refused", async (depth) => {
  expect(await problemsOf("a.json", "[".repeat(depth) + "]".repeat(depth))).toEqual([
    expect.stringContaining("nesting"),
  ]);
});

test("JSON is read as JSON.parse reads it, tabs included", () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: "binary" }), (value) => {
      // Numbers too large to be exact stay texts.
      const text = JSON.stringify(value, (_, part) => (typeof part === "number" ? part % 1e9 : part), "\t");
      expect(JSON.stringify(toJson(parseJsonTree({ path: "a.json", text }, new Diagnostics())), null, "\t")).toBe(text);
    }),
  );
});

test("a search finds workflows, also broken ones, and passes over other files and old runs", () => {
  const found = ["a/workflow.yaml", "b/other.yml", "c/workflow.yaml", "d/main.flow.ts"];
  const project = new Project({
    "a/workflow.yaml": WORKFLOW,
    "a/runs/r1/worktree/a/workflow.yaml": WORKFLOW,
    "b/other.yml": WORKFLOW,
    "c/workflow.yaml": "nodes: [",
    "d/main.flow.ts": "",
    "d/helper.ts": "",
    ".github/workflows/ci.yml": "on: push\njobs:\n  test:\n    steps: []\n",
    "package.json": '{ "name": "x", "version": "1.0.0" }',
    "tsconfig.json": "{ /* Not JSON. */ }",
  });
  expect(findWorkflows(project.dir, new Diagnostics())).toEqual(found.map((name) => project.at(name)));
});
