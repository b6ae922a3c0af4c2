// What needs no server. The runs themselves are in test/real.
import { runInNewContext } from "node:vm";
import { transform } from "esbuild";
import { expect, test } from "vitest";
import * as runtime from "../../runtime-lib/index.js";
import * as integrations from "../../runtime-lib/integrations.js";
import { bundleForSandbox } from "../../src/codegen/temporal/bundle.js";
import { inPackage } from "../../src/package-root.js";
import { buildFile } from "../../src/pipeline/compile.js";
import { OPENAI } from "../support/model-server.js";
import { exits, Project, skill } from "../support/project.js";
import { cli, log } from "../support/runs.js";

const FOR_TEMPORAL = ["build", "skill.md", "--target", "temporal"];

async function build(frontmatter: string, workflow: string, files: Record<string, string> = {}, runtime?: string) {
  const project = new Project({ "skill.md": skill(frontmatter, workflow), ...files });
  const options = { target: "temporal", runtime: runtime && project.at(runtime) } as const;
  const built = await buildFile(project.at("skill.md"), "out", options);
  return { files: built.files, messages: built.diagnostics.list().map(({ message }) => message) };
}

test("the project is the same in any folder, and only it asks for Temporal", async () => {
  const [one, other] = [1, 2].map(() => new Project({ "skill.md": skill("", log("a")) }));
  for (const project of [one, other]) exits(0, await project.wfc(...FOR_TEMPORAL));
  for (const name of ["worker.mjs", "workflows.mjs", "client.mjs"])
    expect(one.read(`skill-temporal/${name}`)).toBe(other.read(`skill-temporal/${name}`));
  exits(0, await one.wfc(...FOR_TEMPORAL, "--check"));

  const imported = ["worker", "workflows", "client"].flatMap(
    (name) => one.read(`skill-temporal/${name}.mjs`).match(/@temporalio\/\w+/g) ?? [],
  );
  const { dependencies } = JSON.parse(one.read("skill-temporal/package.json"));
  expect(Object.keys(dependencies)).toEqual(expect.arrayContaining([...new Set(imported)]));
  expect(JSON.stringify(JSON.parse(one.read(inPackage("package.json"))).dependencies)).not.toContain("temporal");
});

test("the output does not take the place of another project", async () => {
  const project = new Project({ "skill.md": skill("", log("a")), "package.json": "{}" });
  expect(exits(2, await project.wfc(...FOR_TEMPORAL, "-o", ".")).stderr).toContain("is another project");
  expect(exits(2, await project.wfc(...FOR_TEMPORAL, "-o", "skill.md")).stderr).toContain("must be a folder");
  expect(project.read("package.json")).toBe("{}");
});

test("every part of the runtime loads where there is no Node", async () => {
  // A runtime module, and what `wfc` holds its own scripts by, never get there.
  const isHosted = (name: string) => !/module|replaceable|controlsOf/i.test(name);
  const [imports, used] = [runtime, integrations].map((module) => Object.keys(module).filter(isHosted));
  const typescript = `import * as a from "wfc/runtime"; import * as b from "wfc/integrations"; export default { ...a, ...b };`;
  const sources = { program: { typescript, imports, integrations: used }, validators: "export {};", facts: {} };
  const bundle = await bundleForSandbox(sources, "report(Object.keys(program.workflow));");
  let names: string[] = [];
  const report = (found: string[]) => (names = [...found]);
  const { code } = await transform(bundle, { format: "iife" });
  runInNewContext(code, { report, wfcBuild: "", URL, URLSearchParams, TextEncoder, TextDecoder, AbortController });
  expect(names.sort()).toEqual([...imports, ...used].sort());
});

test.each([
  ['secrets.KEY == "a"', 1],
  ["secrets.KEY.length > 3", 1],
  ['(env.GITHUB_TOKEN ?? "") matches "^ghp"', 1],
  ['env.GITHUB_TOKEN == ""', 0],
  ['env.STAGE == "test"', 0],
  ['file(inputs.name) == ""', 1],
])("the condition %s draws %i errors", async (condition, count) => {
  const workflow = cli("a", "cat", "", `skip_if: ${condition}`, 'stdin: "{{ file(inputs.name) }}{{ secrets.KEY }}"');
  const { messages, files } = await build("secrets: [KEY]\ninputs: { name: string }", workflow);
  expect(messages).toEqual(Array(count).fill(expect.stringContaining("On Temporal")));
  expect(files === undefined).toBe(count > 0);
});

test("code that expects the whole run in its process is refused", async () => {
  const { messages } = await build("", log("a"), { "runtime.mjs": "export default { tools: {} };" }, "runtime.mjs");
  expect(messages).toEqual([expect.stringContaining("A runtime module cannot run on Temporal")]);
  const flow = inPackage("examples", "relayflows-typescript", "commit.flow.ts");
  expect(exits(1, await new Project().wfc("build", flow, "--target", "temporal")).stderr).toContain("not-on-temporal");
});

test.each([
  ["a model call", "step a type=llm {\nprompt: Hi\nschema: { ok: boolean }\n}", undefined],
  [
    "one that a command checks",
    'step a type=llm {\nprompt: Hi\nschema: { ok: boolean }\nverify: [{ command: "true" }]\n}',
    "folder",
  ],
  ["a command", log("a"), "folder"],
  ["an agent", "step a type=agent { prompt: Hi }", "process"],
])("the workers that may run %s", async (_, workflow, workspace) => {
  const { files } = await build(OPENAI, workflow);
  const worker = files.find(({ path }) => path.endsWith("worker.mjs")).text;
  expect(/roaming:\[[^\]]*\],workspace:"(\w+)"/.exec(worker)?.[1]).toBe(workspace);
  expect(worker.includes('roaming:["a"]')).toBe(workspace === undefined);
});
