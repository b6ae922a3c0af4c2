import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import type { Diagnostic } from "vscode-languageserver/node";
import { skill } from "../support/project.js";
import { documentOf, editing } from "./support.js";

const saying = (text: string) => skill("inputs: { who: string }", `step say type=cli {\n  command: echo ${text}\n}`);
const codes = (found: Diagnostic[]) => found.map(({ code }) => code);
const isEmpty = (found: Diagnostic[]) => found.length === 0;
const isNotEmpty = (found: Diagnostic[]) => found.length > 0;

const FLOWAI =
  'name: w\nversion: "1"\ndefaults: { worktree_disabled: true }\nnodes:\n  a:\n    type: agent\n    label: A\n    prompt: Go\n';
const FLOW =
  'import { flow } from "@relayflows/surface";\nexport default flow("a", async (f) => { await f.run("true"); });\n';

test.each([
  ["skill.md", skill("", "step a type=cli { command: ls }\noutput { a: steps.a.stdout }"), "stdout", "stdot"],
  ["workflow.yaml", FLOWAI, "prompt", "promt"],
  ["workflows/a.json", '{ "steps": [{ "id": "a", "prompt": "Go" }] }', '"prompt"', '"promt"'],
  ["a.flow.yaml", "version: 0.1.0\nsteps:\n  - { id: a, type: deterministic, command: ls }\n", "command", "comand"],
  ["a.flow.ts", FLOW, "run", "rnu"],
])(
  "%s: an unsaved mistake is reported as `wfc check` reports it, until it is mended",
  async (name, right, word, slip) => {
    const { editor, project } = await editing({ [name]: right });
    const wrong = right.replace(word, slip);
    await editor.type(name, wrong);
    const found = await editor.diagnostics(name);
    expect(found.map(({ range }) => documentOf(wrong).getText(range))).toEqual([slip]);

    await editor.type(name, word, found[0]?.range);
    expect(await editor.diagnostics(name)).toEqual([]);

    project.write(name, wrong);
    const [checked] = JSON.parse((await project.wfc("check", name, "--format", "json")).stdout).issues;
    expect(found).toMatchObject([{ code: checked.code, severity: 1, message: `${checked.message}\n${checked.help}` }]);
    expect(await editor.quit()).toBe(0);
  },
);

test("files that are no workflows get no diagnostics, even broken ones", async () => {
  const { editor } = await editing();
  await editor.type("README.md", "# Hello\n\n```js\nsteps.x\n```\n");
  await editor.type("package.json", '{ "name": "a", ');
  await editor.type(".github/workflows/ci.yml", "on: push\njobs:\n  a:\n    steps:\n      - run: [\n");
  await editor.type("index.ts", "const a: string = 1;");
  await editor.type("git:/skill.md", saying("{{ inputs.woh }}"));
  await editor.type("skill.md", saying("hello"));
  await editor.diagnostics("skill.md");
  expect(editor.published.map(({ uri }) => uri)).toEqual([editor.uriOf("skill.md")]);
  expect(await editor.completions("README.md", { line: 3, character: 6 })).toEqual([]);
});

test("a workflow stays one while its syntax is broken, and not once it is something else", async () => {
  const { editor } = await editing();
  await editor.type("any.yaml", `${FLOWAI}    inputs: [`);
  expect(codes(await editor.diagnostics("any.yaml"))).toEqual(["invalid-yaml"]);
  await editor.type("any.yaml", `"${FLOWAI}`);
  expect(codes(await editor.diagnostics("any.yaml"))).toEqual(["invalid-yaml"]);
  await editor.type("any.yaml", "services: {}\n");
  expect(await editor.diagnostics("any.yaml")).toEqual([]);
});

test("positions count UTF-16 units, with a byte order mark and CRLF too", async () => {
  const { editor } = await editing();
  const texts = {
    "skill.md": saying("😀é {{ inputs.woh }}").replaceAll("\n", "\r\n"),
    "a.json": '{ "name": "😀", "woh": 1, "steps": [{ "id": "a", "prompt": "Go" }] }',
  };
  for (const [name, text] of Object.entries(texts)) {
    for (const mark of ["", "\uFEFF"]) {
      await editor.type(name, mark + text);
      const [found] = await editor.diagnostics(name);
      expect(documentOf(mark + text).getText(found?.range)).toMatch(/^(woh|"woh")$/);
    }
  }
});

test("a file that was never saved is checked, and closing it takes its diagnostics back", async () => {
  const { editor } = await editing();
  await editor.type("untitled:Untitled-1", saying("{{ inputs.woh }}"));
  expect(codes(await editor.diagnostics("untitled:Untitled-1"))).toEqual(["unknown-name"]);
  await editor.close("untitled:Untitled-1");
  expect(await editor.diagnostics("untitled:Untitled-1")).toEqual([]);
});

const caller = skill("", 'step child type=call {\n  workflow: ./child.md\n  with: { who: "me" }\n}');

test("a caller follows the callee's buffer while that is open, and the disk when it is not", async () => {
  const { editor, project } = await editing({ "child.md": saying("hello") });
  symlinkSync("child.md", project.at("link.md"));
  await editor.type("skill.md", caller);
  expect(await editor.diagnostics("skill.md")).toEqual([]);

  await editor.type("link.md", saying("hello").replace("who", "whom"));
  expect(codes(await editor.diagnostics("skill.md", isNotEmpty))).toEqual(["unexpected-field"]);
  await editor.close("link.md");
  await editor.diagnostics("skill.md", isEmpty);

  project.write("child.md", saying("{{ inputs.woh }}"));
  expect(codes(await editor.diagnostics("child.md", isNotEmpty))).toEqual(["unknown-name"]);
  await editor.type("other.md", caller);
  await editor.diagnostics("other.md");
  expect(await editor.diagnostics("child.md")).toHaveLength(1);
  await Promise.all([editor.close("skill.md"), editor.close("other.md")]);
  await editor.diagnostics("child.md", isEmpty);
});

test("a missing file is noticed when it comes", async () => {
  const { editor, project } = await editing();
  await editor.type("skill.md", caller);
  expect(codes(await editor.diagnostics("skill.md"))).toEqual(["unreadable-file"]);
  project.write("child.md", saying("hello"));
  await editor.diagnostics("skill.md", isEmpty);
});

test("a program follows the modules that it imports", async () => {
  const text = `import { command } from "./command.ts";\n${FLOW.replace('"true"', "command")}`;
  const { editor, project } = await editing({ "a.flow.ts": text, "command.ts": "export const command = 1;" });
  await editor.type("a.flow.ts", text);
  expect(await editor.diagnostics("a.flow.ts")).toHaveLength(1);
  project.write("command.ts", 'export const command = "ls";');
  await editor.diagnostics("a.flow.ts", isEmpty);
});

test("whatever is published is about the version that it names, and versions never go back", async () => {
  // A program's check waits for other processes, so edits arrive in the middle of it.
  const { editor } = await editing({ "a.flow.ts": FLOW });
  for (let version = 1; version <= 30; version++) {
    await editor.type("a.flow.ts", FLOW.replace("f.run", `f.v${version}x`));
    await new Promise((wake) => setTimeout(wake, version * 2));
  }
  await editor.diagnostics("a.flow.ts");
  const versions = editor.published.map(({ version = 0 }) => version);
  expect(versions).toEqual(versions.toSorted((a, b) => a - b));
  for (const { version, diagnostics } of editor.published) expect(diagnostics[0]?.message).toContain(`v${version}x`);
});

test("a note becomes related information", async () => {
  const { editor } = await editing();
  const text = skill("", "step a type=cli { command: ls }\nstep a type=cli { command: ls }");
  await editor.type("skill.md", text);
  const [found] = await editor.diagnostics("skill.md");
  expect(found?.relatedInformation?.[0]?.location).toMatchObject({
    uri: editor.uriOf("skill.md"),
    range: { start: { line: (found?.range.start.line ?? 0) - 1 } },
  });
});
