import { expect, test } from "vitest";
import { compile, typeErrors } from "../support/compile.js";
import { serveModel } from "../support/model-server.js";
import { Project } from "../support/project.js";
import { FIXTURES, randomWorkflows } from "../support/random-workflow.js";

const SEED = Number(process.env.WFC_SEED ?? 1);
const RUNS = Number(process.env.WFC_RUNS ?? 30);

const workflows = randomWorkflows(SEED, RUNS);

test("a well-typed workflow's program passes tsc --strict", { timeout: RUNS * 3000 }, async () => {
  const project = new Project(FIXTURES.files);
  for (const [index, markdown] of workflows.entries()) {
    project.write(`w${index}.md`, markdown);
    await compile(project, `w${index}.md`, `w${index}.ts`);
  }
  expect(await typeErrors(project)).toBe("");
});

test("a well-typed workflow never misses a value when it runs", { timeout: RUNS * 3000 }, async () => {
  const project = new Project(FIXTURES.files);
  await serveModel(project, () => FIXTURES.modelAnswer);
  for (const markdown of workflows.slice(0, RUNS / 3)) {
    project.write("skill.md", markdown);
    await compile(project);
    const { stdout, stderr } = await project.run("--json", "--input", JSON.stringify(FIXTURES.inputs));
    // A jump to `fail` is the only way that these can go wrong.
    expect(stdout, `${markdown}\n${stderr.slice(-600)}`).toMatch(/"status": ?"success"|led to `fail`/);
  }
});
