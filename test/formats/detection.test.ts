import fc from "fast-check";
import { expect, test } from "vitest";
import { checkFile } from "../../src/compile.js";
import { Diagnostics } from "../../src/diagnostics/diagnostics.js";
import { findWorkflows } from "../../src/frontends/discover.js";
import { parseJsonTree } from "../../src/frontends/shared/json.js";
import { Region } from "../../src/frontends/shared/region.js";
import { parseSimpleYaml } from "../../src/frontends/shared/simple-yaml.js";
import { toJson } from "../../src/frontends/shared/tree.js";
import { parseYaml } from "../../src/frontends/shared/yaml.js";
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
  ['{ "a": 1 "b": 2 }', '9: This is not valid JSON: expected `,` or `}`, but found `"`.'],
  ['{ "a": "b\n" }', "7: This is not valid JSON: this text is not closed on its line."],
  ["[1", "2: This is not valid JSON: expected `,` or `]`, but the file ends."],
])("a mistake in JSON is located: %j", async (text, problem) => {
  expect(await problemsOf("a.json", text)).toEqual([problem]);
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

test("whatever the quick YAML parser takes, it reads as the library does, positions included", () => {
  const sample = `# Head
name: demo # note
version: "1"
nodes:
  a:
    inputs: [b, 'it''s', 1.5, { c: true, d: [] }]
    prompt: |
      One: two

        # three

    validate:
    - type: x y
      path: "{{dir}}\\n"
    - |-
      null
  b:
    - 007
    - ./a.sh {{b}} c#d
`;
  const pieces = [
    ..."\n :-#|>'\"\\,[]{}&*!?%@~.0e\t\r\u00a0\u2028é",
    "",
    "  ",
    "\n  ",
    ": ",
    "- ",
    " #",
    "null",
    "\n---\n",
  ];
  const edit = fc.tuple(fc.nat(sample.length), fc.nat(4), fc.constantFrom(...pieces));
  const spell = (tree: unknown) => JSON.stringify(tree, (key, value) => (key === "source" ? undefined : value), 1);
  const isTaken = (text: string) => {
    const [region, diagnostics] = [new Region({ path: "a.yaml", text }, 0, text), new Diagnostics()];
    const quick = parseSimpleYaml(region);
    if (quick) expect(spell(quick), JSON.stringify(text)).toBe(spell(parseYaml(region, diagnostics)));
    return quick !== undefined;
  };
  expect(isTaken(sample)).toBe(true);
  const edited = fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) => edits.reduce((text, [at, cut, piece]) => text.slice(0, at) + piece + text.slice(at + cut), sample));
  fc.assert(
    fc.property(edited, (text) => void isTaken(text)),
    { numRuns: 3000 },
  );
});

test("a search finds workflows, also broken ones, and passes over other files and old runs", () => {
  const found = ["a/workflow.yaml", "b/other.yml", "c/workflow.yaml"];
  const project = new Project({
    "a/workflow.yaml": WORKFLOW,
    "a/runs/r1/worktree/a/workflow.yaml": WORKFLOW,
    "b/other.yml": WORKFLOW,
    "c/workflow.yaml": "nodes: [",
    ".github/workflows/ci.yml": "on: push\njobs:\n  test:\n    steps: []\n",
    "package.json": '{ "name": "x", "version": "1.0.0" }',
    "tsconfig.json": "{ /* Not JSON. */ }",
  });
  expect(findWorkflows(project.dir, new Diagnostics())).toEqual(found.map((name) => project.at(name)));
});
