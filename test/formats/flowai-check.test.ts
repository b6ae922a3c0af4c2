import { describe, expect, test } from "vitest";
import { checkFile } from "../../src/pipeline/compile.js";
import { rows, withFiles } from "../support/checking.js";
import { FILE } from "./flowai-support.js";

/** Exactly the `«stretches»` must be reported, each once. `A` stands for the keys that make an agent node. */
async function expectMarked(severity: string, row: string, file = FILE): Promise<void> {
  const marked = row.replaceAll(/\bA\b/g, "type: agent, label: L, prompt: P");
  const files = { [file]: marked.replace(/[«»]/g, ""), ".git/HEAD": "", ask: "" };
  const { diagnostics } = await withFiles("", files, (skill) => checkFile(skill.replace("skill.md", file)));
  const found = diagnostics.list();
  expect(
    found.map(({ severity, span }) => `${severity} ${span.source.text.slice(span.start, span.end)}`),
    found.map(({ message }) => message).join(" "),
  ).toEqual(Array.from(marked.matchAll(/«(.*?)»/gs), ([, stretch]) => `${severity} ${stretch}`));
}

const HEAD = 'name: demo\nversion: "1"\n';
const withNodes = (nodes: string) =>
  `${HEAD}nodes: { ${nodes.replaceAll("LOOP", "type: loop, label: L, condition_node: v, condition_field: f, exit_value: ok")} }`;

describe("errors", () => {
  test.each(rows`
    name: «""»⏎version: «1»⏎nodes: { a: { A } }
    name: x⏎version: «"2"»⏎«pre_run»:⏎nodes: «{}»
    name: x⏎version: "1"⏎nodes: «[a]»⏎phases: { p: [a] }
    name: x⏎version: "1"⏎«node»: { a: { A } }
  `)("%s", (row) => expectMarked("error", row));

  test.each(rows`
    defaults: { runtime: «gemini», permission_mode: «dontAsk», effort: «max», on_error: «skip», «timeout»: 1 }
    defaults: { max_parallel: «-1», worktree_disabled: «yes», memory_paths: [«""»], budget: { max_usd: «0», «turns»: 1 } }
    defaults: { runtime: opencode, permission_mode: «plan» }
    defaults: { allowed_tools: [Read], «disallowed_tools»: [Bash] }
    defaults: { allowed_tools: «[]» }
    defaults: { allowed_tools: «Read» }
    defaults: { runtime_args: «[a]» }
    defaults: { runtime_args: { --n: «1», «--model»: null, --effort: x, --tools: x } }
    defaults: { effort: low, allowed_tools: [Read], runtime_args: { «--effort»: x, «--tools»: x } }
    defaults: { runtime: codex, runtime_args: { «--cd»: x, --verbose: "" } }
    defaults: { «hitl»: { ask_script: ask } }
    defaults: { prepare_command: "echo «{{input.a}}» «{{workDir}}»" }
    phases: { p: «a», q: [«b», a], r: [«a»], «logs»: [], «../up»: [] }
  `)("%s", (row) => expectMarked("error", `${HEAD}${row}\nnodes: { a: { A } }`));

  test.each(rows`
    a: «text», b: { A, inputs: [a] }
    a: { type: «agnet», label: L, prompt: P }
    «a»: { type: agent, prompt: P }, «b»: { type: human, label: L }
    a: { type: agent, label: «""», prompt: «" "» }
    a: { A, «alowed_paths»: [x], «options»: [x], «max_retries»: 1, settings: { «retries»: 1 } }
    a: { A, memory_commit_deferred: «yes», run_on: «never» }, b: { type: merge, label: L, merge_strategy: «zip» }
    a: { A, inputs: [«a», «1»] }, b: { A, inputs: «a», before: "ls {{input.a}}" }
    spec: { A }, b: { A, inputs: [«spce»], before: "ls {{input.spec}}" }
    a: { A, inputs: [b] }, b: { A, inputs: [«a»] }
    a: { A, run_on: always }, b: { A, inputs: [«a»] }
    a: { A }, «a»: { A }
    «logs»: { A }, «..»: { A }, «a/b»: { A }, b: { A, phase: «worktree» }
    a: { A }, b: { A, after: "ls «{{input.a}}» «{{loop.iteration}}» «{{arg.x}}» «{{file('x')}}»" }
    a: { A, system_prompt: '«{{file("gone.md")}}» «{{flow_file("ask")}}» {{file("ask")}} {{file("{{run_dir}}/x")}}' }
    a: { A, before: "eval «{{args.x}}»y" }
    a: { A, validate: [{ type: «scope_check» }, { type: «exists», path: x }, { type: file_exists, path: «""» }, «x»] }
    a: { A, validate: [«{ type: contains_section, path: x }», «{ type: frontmatter_field, path: x }»] }
    a: { A, validate: [{ «type»: artifact, path: x, fields: [] }, { type: artifact, path: x, sections: [«1»], fields: [«""»] }] }
    l: { LOOP, nodes: «{}» }
    l: { LOOP, max_iterations: «0», nodes: { v: { A, «run_on»: always } } }
    l: { type: loop, label: L, condition_node: «w», condition_field: f, exit_value: «true», nodes: { v: { A } } }
    l: { LOOP, «nodes»: { u: { A }, v: { A } } }
    l: { LOOP, nodes: { u: { A, inputs: [v] }, v: { A, inputs: [«u»] } } }
    a: { A }, l: { LOOP, nodes: { v: { A, inputs: [«a»] } } }, b: { A, inputs: [«v»] }
    l: { LOOP, nodes: { «v»: { A } } }, v: { A }
    l: { type: loop, label: L, condition_node: v, condition_field: «f», exit_value: ok, nodes: { v: { A, validate: [{ type: artifact, path: x, fields: [f] }] } } }
    l: { LOOP, nodes: { v: { A, validate: [{ type: «frontmater_field», path: x, field: f }] } } }
  `)("%s", (row) => expectMarked("error", withNodes(row)));

  test("both ways to give phases", () =>
    expectMarked("error", `${withNodes("a: { A, «phase»: p }")}\nphases: { q: [a] }`));

  test("a worktree for a workflow in the project's root", () =>
    expectMarked("error", `${withNodes("a: { A }")}\n«defaults»: {}`, "workflow.yaml"));
});

test.each(rows`
  a: { A, «task_template»: x, «claude_args»: [x] }
  a: { A, effort: «minimal», after: "«./scripts/gone.sh» {{run_dir}}" }
  a: { A, runtime: cursor, effort: «low», allowed_tools: «[Read]», budget: { max_turns: «2» } }
  a: { type: human, label: L, question: Q, options: [yes, no], «abort_on»: [No] }
  l: { LOOP, nodes: { v: { A } } }, m: { LOOP, nodes: { «v»: { A } } }
`)("warnings: %s", (row) => expectMarked("warning", withNodes(row)));

test.each(rows`
  a: { A, run_always: false, before: "", model: "", inputs: [], validate: [], env: { N: 1 } }, b: { A, inputs: [a] }
  a: { A, run_on: always }
  a: { A }, m: { LOOP, inputs: [a], nodes: { v: { A, validate: [] }, l: { type: loop, label: L, inputs: [a, v], condition_node: w, condition_field: f, exit_value: ok, nodes: { w: { A, inputs: [a, v] } } } } }
`)("no problem: %s", (row) => expectMarked("", withNodes(row)));

test("a BOM, CRLF, anchors and .yml change nothing", () => {
  const text = `\uFEFF${HEAD}x-base: &base { A }\nnodes:\n  a: *base\n  b:\n    <<: *base\n    prompt: |\n      Read\n      «{{input.a}}»\n`;
  return expectMarked("error", text.replaceAll("\n", "\r\n"), "flows/other.yml");
});

test("advice on a command spells a placeholder as the file does", async () => {
  const files = { [FILE]: withNodes("a: { type: agent, label: L, prompt: P, before: \"sh -c 'ls {{node_dir}}'\" }") };
  const { diagnostics } = await withFiles("", files, (skill) => checkFile(skill.replace("skill.md", FILE)));
  expect(diagnostics.list()).toMatchObject([
    { code: "evaluated-value", help: expect.stringContaining("{{node_dir}}") },
  ]);
});
