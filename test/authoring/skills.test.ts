import { expect, test } from "vitest";
import { exits, outputsOf, Project, skill } from "../support/project.js";

const saying = (word: string, name = word) =>
  skill(
    `description: Says ${word}.\ninputs:\n  to: string\n  loud?: boolean`,
    `output { said: "${word}, {{ inputs.to }}" }`,
  ).replace("name: sample", `name: ${name}`);

const withSkills = (files: Record<string, string>) =>
  new Project(Object.fromEntries(Object.entries(files).map(([name, text]) => [`.runeflow/skills/${name}`, text])));

const said = async (project: Project, name: string) =>
  outputsOf(await project.wfc("skills", "run", name, "--to", "Ann")).said;

test("skills of any format are listed, and notes and blocks are not", async () => {
  const project = withSkills({
    "hi.runeflow.md": saying("hi", "greet"),
    "broken.md": skill("", "step a type=nope {}"),
    "blocks.md": skill("", "block b type=cli { command: ls }"),
    "README.md": "Our skills.",
    "echo.flow.yaml": "version: '0.1.0'\nsteps: [{ id: a, type: deterministic, command: echo ok }]",
    "plan/workflow.yaml": "name: plan\nversion: '1'\nnodes: { a: { type: agent, label: A, prompt: '{{args.goal}}' } }",
    "tidy.json": JSON.stringify({ steps: [{ id: "a", prompt: "Tidy up." }] }),
  });
  const listed = outputsOf(await project.wfc("skills", "list", "--json"));
  expect(listed.map(({ name }) => name)).toEqual(["sample", "echo", "greet", "plan", "tidy"]);
  const { stdout } = exits(0, await project.wfc("skills", "list"));
  expect(stdout).toMatch(/^greet +to loud\? +Says hi\.$/m);
  expect(stdout).toContain("Has errors. Run: wfc check .runeflow/skills/broken.md");
  expect([await said(project, "greet"), await said(project, "hi")]).toEqual(["hi, Ann", "hi, Ann"]);
  expect(JSON.stringify(outputsOf(await project.wfc("skills", "run", "echo")))).toContain("ok");
  expect(exits(2, await project.wfc("skills", "run", "gret")).stderr).toContain("Did you mean `greet`?");
});

test("every listed name runs its own skill, however the names clash", async () => {
  const project = withSkills({
    "a.md": saying("1", "b"),
    "b.md": saying("2", "x"),
    "c.md": saying("3", "x"),
    "old/c.md": saying("4", "x"),
  });
  const names = outputsOf(await project.wfc("skills", "list", "--json")).map(({ name }) => name);
  expect(names).toEqual(["a", "b", "c.md", "old/c.md"]);
  expect(await Promise.all(names.map((name) => said(project, name)))).toEqual(["1, Ann", "2, Ann", "3, Ann", "4, Ann"]);
});

test("a project without skills is pointed to init", async () => {
  const project = new Project();
  expect(exits(0, await project.wfc("skills", "list")).stderr).toContain("wfc init");
  expect(exits(2, await project.wfc("skills", "run", "../x")).stderr).toContain("wfc init");
});
