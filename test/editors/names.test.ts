// Completion, hover and definitions. In each case, `‸` is the cursor.
import { basename } from "node:path";
import { expect, test } from "vitest";
import type { TextEdit } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { skill } from "../support/project.js";
import { documentOf, editing, typeUpTo } from "./support.js";

const FILES = {
  "blocks.md": skill("", "block shared type=cli {\n  command: ls\n}"),
  "child.md": skill(
    "inputs: { who: string }",
    "step hi type=cli { command: ls }\noutput {\n  said: steps.hi.stdout\n}",
  ),
  "role.md": "Be kind.",
  "skills/review/SKILL.md": "Review.",
};

const markdown = (last: string) =>
  skill(
    `inputs:
  base: { type: string, default: main, description: The branch. }
  repo: { owner: string, "full name": string }
const:
  limit: 3
secrets: [TOKEN]
llm: { provider: openai, model: gpt-5 }`,
    `import blocks from "./blocks.md"
step diff type=tool { tool: git.diff_summary, with: { base: inputs.base } }
step draft type=llm {
  skip_if: steps.diff.summary == ""
  prompt: Describe it.
  schema:
    title: string
    notes: [{ line: integer }]
}
step count type=transform { input: steps.diff.files, expr: "({ total: input.length })" }
step child type=call { workflow: ./child.md, with: { who: me } }
${last}
step later type=cli { command: ls }`,
  );
const inStep = (body: string) => markdown(`step own type=cli {\n  ${body}\n}`);

const flowai = (last: string) => `name: w
version: "1"
env: { REGION: eu }
nodes:
  plan:
    type: agent
    label: Make a plan
    prompt: Plan {{args.issue}}.
  test: { type: agent, label: Test, prompt: Test. }
  own:
    type: agent
    label: Own
    ${last}
`;

const relayflows = (last: string) => `version: 0.1.0
cli: claude
agents:
  critic: { cli: claude, model: opus }
steps:
  - { id: build, type: deterministic, command: make }
  - id: extract
    type: llm
    prompt: Extract.
    output:
      type: object
      properties:
        ticket: { type: object, properties: { title: { type: string } } }
  - id: own
    type: agent
    ${last}
`;

const runner = (last: string) => `{\n  "steps": [\n    { "id": "plan", "prompt": "Plan." },\n    ${last}\n  ]\n}\n`;

const [MD, FLOWAI, RELAY, RUNNER] = ["skill.md", "w/workflow.yaml", "a.flow.yaml", "workflows/a.json"];
const EARLIER = ["diff", "draft", "count", "child"];
const some = (...names: string[]) => expect.arrayContaining(names);

test("completion offers what can stand at the cursor, also in a line that is half typed", async () => {
  const { editor } = await editing(FILES);
  const cases: [file: string, text: string, labels: unknown][] = [
    [MD, inStep('command: "echo {{ steps.‸ }}"'), EARLIER],
    [MD, inStep('command: "echo {{ steps.‸'), EARLIER],
    [MD, inStep('command: "echo {{ steps.‸"'), EARLIER],
    [MD, inStep("command: |\n    echo don't {{ steps.d‸\n    ls"), EARLIER],
    [MD, inStep("command: echo {{ inputs.base ? inputs.‸"), ["base", "repo"]],
    [MD, inStep("stdin: inputs.‸\n  command: cat"), ["base", "repo"]],
    [MD, inStep("stdin: inputs.‸"), ["base", "repo"]],
    [MD, inStep("env: { A: inputs.repo.‸"), ["owner", "full name"]],
    [MD, markdown("step own type=tool {\n  tool: git.log\n  with: {\n    base: inputs.‸"), ["base", "repo"]],
    [MD, inStep("command: echo {{ const.‸"), ["limit"]],
    [MD, inStep("command: echo {{ secrets.‸"), ["TOKEN"]],
    [MD, inStep("command: echo {{ run.‸"), some("id", "dir")],
    [MD, inStep("command: echo {{ ‸"), some("inputs", "steps")],
    [MD, inStep("command: echo {{ steps.draft.‸"), some("title", "notes", "status")],
    [MD, inStep("command: echo {{ steps.draft.notes[0].‸"), ["line"]],
    [MD, inStep("command: echo {{ steps.count.‸"), some("total")],
    [MD, inStep("command: echo {{ steps.child.‸"), some("said")],
    [MD, inStep("each: steps.draft.notes\n  command: echo {{ item.‸"), ["line"]],
    [MD, markdown("branch own {\n  if: steps.‸\n}"), EARLIER],
    [MD, markdown("branch own {\n  if: true\n  then: ‸\n}"), ["later", "end", "fail"]],
    [MD, markdown("step own type=transform {\n  input: steps.‸"), EARLIER],
    [MD, markdown("output {\n  a: steps.‸\n}"), [...EARLIER, "later"]],
    [MD, markdown("step own type=tool {\n  tool: git.‸\n}"), some("git.log", "file.write")],
    [MD, markdown("step own type=tool {\n  tool: git.log\n  with: { base: a, ‸ }\n}"), ["limit"]],
    [MD, markdown("step own type=block {\n  block: ‸\n}"), ["shared"]],
    [MD, markdown("block unused type=cli {\n  command: echo {{ inputs.‸"), ["base", "repo"]],
    [MD, markdown("step own type=‸"), some("cli", "llm")],
    [MD, inStep("command: ls\n  ti‸"), some("timeout", "stdin")],
    [MD, inStep("command: ls\n  parse: ‸"), ["json", "lines", "text"]],
    [MD, inStep("command: ls").replace("secrets:", "out‸\nsecrets:"), some("outputs")],
    [MD, inStep("command: echo steps.‸"), []],
    [MD, inStep("command: ls").replace("Guidance.", "See inputs.‸"), []],
    [FLOWAI, flowai("inputs: [plan]\n    prompt: Read {{input.‸"), ["plan"]],
    [FLOWAI, flowai('prompt: "Fix {{args.‸'), ["issue", "prompt"]],
    [FLOWAI, flowai("prompt: |\n      In {{ env.‸ }}"), ["REGION"]],
    [FLOWAI, flowai("prompt: Write {{‸"), some("node_dir", "input")],
    [FLOWAI, flowai("inputs: [plan, ‸"), ["plan", "test"]],
    [FLOWAI, flowai("inputs:\n      - ‸"), ["plan", "test"]],
    [FLOWAI, flowai("pro‸"), some("prompt", "validate")],
    [FLOWAI, flowai("settings:\n      ‸"), some("on_error")],
    [FLOWAI, flowai("runtime: ‸"), ["claude", "opencode", "cursor", "codex"]],
    [RELAY, relayflows("dependsOn: [‸"), ["build", "extract"]],
    [RELAY, relayflows("input:\n      a: { step: ‸"), ["extract"]],
    [RELAY, relayflows("input:\n      a: { step: extract, path: [ticket, ‸] }"), ["title"]],
    [RELAY, relayflows("agent: ‸"), ["critic"]],
    [RELAY, relayflows("verification:\n      type: ‸"), some("regex_match")],
    [RELAY, relayflows("ins‸"), some("instruction")],
    [
      "a.flow.json",
      '{ "steps": [{ "id": "a", "type": "llm" },\n{ "id": "b", "type": "llm", "dependsOn": ["‸\n]}',
      ["a"],
    ],
    [RUNNER, runner('{ "id": "own", "skill": "‸'), ["review"]],
    [RUNNER, runner('{ "id": "own", "‸" }'), some("prompt", "skill")],
    [RUNNER, runner('{ "id": "‸" }'), []],
  ];
  for (const [file, text, labels] of cases) {
    const items = await editor.completions(file, await typeUpTo(editor, file, text));
    expect
      .soft(
        items.map(({ label }) => label),
        /.*‸.*/.exec(text)?.[0],
      )
      .toEqual(labels);
  }
});

test("a completion replaces the whole name, in the way that it must be written", async () => {
  const { editor } = await editing(FILES);
  for (const [typed, label, completed] of [
    ["stdin: steps.d‸if.files", "draft", "stdin: steps.draft.files"],
    ["stdin: inputs.repo.f‸", "full name", 'stdin: inputs.repo["full name"]'],
    ['command: "😀 {{ inputs.b‸', "base", 'command: "😀 {{ inputs.base'],
  ] as const) {
    const text = inStep(typed).replaceAll("\n", "\r\n");
    const items = await editor.completions(MD, await typeUpTo(editor, MD, text));
    const edit = items.find((item) => item.label === label)?.textEdit as TextEdit;
    expect(TextDocument.applyEdits(documentOf(text.replace("‸", "")), [edit])).toContain(`  ${completed}\r\n`);
  }
});

test("a hover shows the type that the checker found there", async () => {
  const { editor } = await editing(FILES);
  const cases: [file: string, text: string, shown: string | undefined][] = [
    [MD, inStep("stdin: steps.diff.fi‸les"), "files: [string]"],
    [MD, inStep("stdin: steps.dr‸aft.title"), "draft: {\n  title: string\n  notes: [{ line: integer }]\n}"],
    [MD, inStep("stdin: steps.draft.ti‸tle"), "title?: string"],
    [MD, inStep('skip_if: steps.diff.summary == ""\n  stdin: steps.draft.ti‸tle'), "title: string"],
    [MD, inStep("stdin: steps.count.to‸tal"), "total: number"],
    [MD, inStep("stdin: steps.diff.sta‸tus"), '"success" | "failed" | "skipped"'],
    [MD, inStep("stdin: inputs.ba‸se"), 'base: string\n```\n\nThe branch.\n\nDefault: `"main"`'],
    [MD, inStep("stdin: const.li‸mit"), "`3`"],
    [MD, inStep("each: steps.diff.files\n  stdin: it‸em"), "item: string"],
    [MD, markdown("step o‸wn type=cli { command: ls }"), "exit_code: integer"],
    [MD, markdown("step own type=tool { tool: git.l‸og }"), "Takes `{ base?: string, limit?: integer }`"],
    [MD, inStep("command: ec‸ho"), undefined],
    [FLOWAI, flowai("inputs: [pl‸an]\n    prompt: ["), "Make a plan"],
    [FLOWAI, flowai("prompt: Fix {{args.is‸sue}}"), "issue: string"],
    [FLOWAI, flowai("pro‸mpt: Go"), "The task."],
    [RELAY, relayflows("dependsOn: [bu‸ild]"), "stdout_tail: string"],
    [RELAY, relayflows("input: { a: { step: extract, path: [tic‸ket] } }"), "ticket?: { title?: string }"],
    [RUNNER, runner('{ "id": "o‸wn", "prompt": "Go." }'), "own: string"],
  ];
  for (const [file, text, shown] of cases) {
    const hover = await editor.hover(file, await typeUpTo(editor, file, text));
    expect.soft(hover, /.*‸.*/.exec(text)?.[0]).toEqual(shown && expect.stringContaining(shown));
  }
});

test("a name leads to its declaration", async () => {
  const { editor, project } = await editing({ ...FILES, ".git/HEAD": "" });
  /** The target is the rest of its line, or the name of a file to be opened at its top. */
  const cases: [file: string, text: string, target: RegExp][] = [
    [MD, inStep("stdin: steps.di‸ff.files"), /^diff type=tool/],
    [MD, inStep("stdin: steps.la‸ter.stdout"), /^later type=cli/],
    [MD, inStep("stdin: steps.draft.notes[0].li‸ne"), /^line: integer/],
    [MD, inStep("stdin: steps.child.sa‸id"), /^said: steps.hi/],
    [MD, inStep("stdin: inputs.repo.ow‸ner"), /^owner: string/],
    [MD, inStep("stdin: const.li‸mit"), /^limit: 3/],
    [MD, inStep("fallback: la‸ter"), /^later type=cli/],
    [MD, markdown("parallel all { steps: [la‸ter] }"), /^later type=cli/],
    [MD, markdown("step own type=block { block: sha‸red }"), /^shared type=cli/],
    [MD, inStep('command: echo {{ file("ro‸le.md") }}'), /^role.md$/],
    [MD, markdown("").replace("./blocks", "./blo‸cks"), /^blocks.md$/],
    [MD, markdown("").replace("./child", "./ch‸ild"), /^child.md$/],
    [FLOWAI, flowai("inputs: [pl‸an]"), /^plan:$/],
    [FLOWAI, flowai("inputs: [plan]\n    prompt: Read {{input.pl‸an}}"), /^plan:$/],
    [FLOWAI, flowai("prompt: In {{env.RE‸GION}}"), /^REGION: eu/],
    [FLOWAI, flowai('prompt: A {{file("ro‸le.md")}}'), /^role.md$/],
    [RELAY, relayflows("dependsOn: [bu‸ild]"), /^build, type/],
    [RELAY, relayflows("input: { a: { step: ext‸ract } }"), /^extract$/],
    [RELAY, relayflows("input: { a: { step: extract, path: [tic‸ket] } }"), /^ticket: /],
    [RELAY, relayflows("agent: cri‸tic"), /^critic: /],
    [RUNNER, runner('{ "id": "own", "prompt": "Go.", "skill": "rev‸iew" }'), /^SKILL.md$/],
  ];
  for (const [file, text, target] of cases) {
    const { uri = "", range } = (await editor.definition(file, await typeUpTo(editor, file, text))) ?? {};
    const { line = 0, character = 0 } = range?.start ?? {};
    const there =
      uri === editor.uriOf(file)
        ? text.replace("‸", "")
        : uri && project.read(basename(uri).replace("SKILL", "skills/review/SKILL"));
    const found = line === 0 ? basename(uri) : there.split("\n")[line]?.slice(character);
    expect.soft(found, /.*‸.*/.exec(text)?.[0]).toMatch(target);
  }
});

test("a block's reads are those of the open workflow that uses it", async () => {
  const { editor } = await editing(FILES);
  await editor.type(MD, markdown("step own type=block { block: shared }"));
  await editor.diagnostics(MD);
  const position = await typeUpTo(editor, "blocks.md", FILES["blocks.md"].replace("ls", "echo {{ inputs.‸"));
  expect((await editor.completions("blocks.md", position)).map(({ label }) => label)).toEqual(["base", "repo"]);
});

test("the tools of a runtime module, a registry and a synced server are offered, and none is run", async () => {
  const entry = (name: string) => ({ name, description: "Charges a card.", inputSchema: { amount: "number" } });
  const files = {
    "runtime.js":
      'throw new Error("run");\nexport default { tools: { "own.ping": async () => ({}), "any.*": async () => 1 } };',
    "registry/tools/shop.json": JSON.stringify(entry("shop.charge")),
    "skill.tools.json": JSON.stringify({ tools: [{ name: "mcp.docs.search" }] }),
  };
  const { editor } = await editing(files, "--runtime", "runtime.js");
  const at = (tool: string) => typeUpTo(editor, "skill.md", skill("", `step a type=tool {\n  tool: ${tool}\n}`));
  const labels = (await editor.completions("skill.md", await at("‸"))).map(({ label }) => label);
  expect(labels).toEqual(expect.arrayContaining(["own.ping", "shop.charge", "mcp.docs.search", "git.log"]));
  expect(labels).not.toContain("any.*");
  expect(await editor.hover("skill.md", await at("shop.ch‸arge"))).toContain(
    "Charges a card.\n\nTakes `{ amount: number }`",
  );
  await at("own.pin‸");
  expect((await editor.diagnostics("skill.md"))[0]?.message).toContain("own.ping");
});
