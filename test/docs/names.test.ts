// All that a user can type is named in the docs.
import { expect, test } from "vitest";
import { TOOLS } from "../../src/builtins/tools.js";
import { KEYS } from "../../src/frontends/runeflow/steps/keys.js";
import { compile } from "../support/compile.js";
import { exits, Project, skill } from "../support/project.js";
import { cli } from "../support/runs.js";
import { DOCS, textOf } from "./pages.js";

const docs = DOCS.map(textOf).join("\n");
const isUnnamed = (name: string) => !new RegExp(`(?<![\\w-])${name}(?![\\w-])`).test(docs);

const flagsIn = (help: string) => (help.match(/(?<=^ {2})-[\w-]+(, -[\w-]+)*/gm) ?? []).flatMap((it) => it.split(", "));

/** The flags of a command, and the names and flags of all commands under it. */
async function namesUnder(project: Project, command: string[]): Promise<string[]> {
  const { stdout } = exits(0, await project.wfc(...command, "--help"));
  // Arguments are listed before the options, and commands after them.
  const listed = stdout.split("\nOptions:\n")[1]?.match(/(?<=^ {2})(?!help )\w[\w-]*/gm) ?? [];
  const below = listed.map(async (name) => [
    `${command.at(-1) ?? "wfc"} ${name}`,
    ...(await namesUnder(project, [...command, name])),
  ]);
  return [...flagsIn(stdout), ...(await Promise.all(below)).flat()];
}

test("every command and flag of wfc", async () => {
  const names = await namesUnder(new Project(), []);
  expect(names).toEqual(expect.arrayContaining(["wfc inspect-run", "runs prune", "--older-than", "-o"]));
  expect(names.filter(isUnnamed)).toEqual([]);
});

test.each([
  ["skill.md", skill("", cli("a", "true"))],
  ["workflow.yaml", 'name: a\nversion: "1"\nenv: { A: a }\nnodes:\n  a: { type: agent, label: A, prompt: Do it. }'],
  ["workflows/a.json", '{ "steps": [{ "id": "a", "prompt": "Do it." }] }'],
  ["a.flow.yaml", 'version: "0.1.0"\nname: a\nsteps: [{ id: a, type: deterministic, command: "true" }]'],
])("every flag of the script of %s", async (file, source) => {
  const project = new Project({ [file]: source });
  await compile(project, file);
  const flags = flagsIn(exits(0, await project.run("--help")).stdout);
  expect(flags).toContain("--resume");
  expect(flags.filter(isUnnamed)).toEqual([]);
});

test("every key of a step", () => {
  const pages = textOf("docs/language.md") + textOf("docs/agents.md");
  const keys = [...new Set([...KEYS.values()].flat())];
  expect(keys.filter((key) => !new RegExp(`\`${key}[\`:]|\\b${key}[:=]`).test(pages))).toEqual([]);
});

test("every built-in tool", () => {
  const tools = [...TOOLS].filter(([, { runtime }]) => runtime).map(([name]) => name);
  expect(tools.filter((name) => !textOf("docs/tools.md").includes(`| \`${name}\``))).toEqual([]);
});
