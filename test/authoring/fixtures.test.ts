import fs from "node:fs";
import { expect, test } from "vitest";
import { OPENAI, serveModel } from "../support/model-server.js";
import { exits, outputsOf, Project, skill } from "../support/project.js";
import { FIXTURES, randomWorkflows } from "../support/random-workflow.js";
import { cli, gate, log, recordsOf } from "../support/runs.js";

const REVIEW = skill(
  `inputs:\n  path: string\n${OPENAI}`,
  `step look type=tool {\n  tool: file.exists\n  with: { path: inputs.path }\n}
branch found {\n  if: steps.look.exists\n  then: judge\n  else: missing\n}
step judge type=llm retry=1 next=end {
  prompt: "Judge {{ inputs.path }}"
  schema: { notes: string, tags: [string] }
  verify: [{ contains: fine }, { command: "touch checked" }, { file_exists: nowhere }]
}
${log("missing")}
output {\n  notes: steps.judge.notes ?? ""\n  tags: steps.judge.tags ?? []\n}`.replace("?? []", "?? const.none"),
).replace("inputs:", "const: { none: [] }\ninputs:");

const FINE = { notes: "one\nfine\nthree", tags: ["a", "b"] };
const FOUND = { inputs: { path: "a.ts" }, mocks: { tools: { "file.exists": { exists: true } }, llm: { judge: FINE } } };

async function tried(workflow: string, fixture: unknown, ...flags: string[]) {
  const project = new Project({ "skill.md": workflow, "skill.fixture.json": JSON.stringify(fixture, null, 2) });
  const result = await project.wfc("test", "skill.md", ...flags);
  return { ...result, files: fs.readdirSync(project.dir).filter((name) => !name.startsWith("skill.")) };
}

test("a test needs no key, touches nothing, and names what it did not reach", async () => {
  const calls = { tools: { look: [{ path: "a.ts" }] }, llm: { judge: [{ prompt: "Judge a.ts" }] } };
  const steps = { judge: { status: "success", attempts: 1 }, missing: { status: "skipped" } };
  const result = await tried(REVIEW, { ...FOUND, expect: { outputs: { tags: ["a", "b"] }, steps, calls } });
  expect(exits(0, result).stdout).toContain(
    "1 fixture passed.\nSteps not reached: missing\nArms not taken: found: else",
  );
  expect(result.files).toEqual([]);
});

test.for([
  [
    { outputs: { notes: "one\ntwo\nthree" } },
    "expect.outputs.notes (- expected, + actual)\n      one\n    - two\n    + fine",
  ],
  [{ outputs: { tags: ["a"] } }, '+   "b"'],
  [{ outputs: { absent: 1 } }, "+ (nothing)"],
  [{ status: "failed" }, '+ "success"'],
  [{ steps: { missing: { status: "success" } } }, '+ "skipped"'],
  [{ calls: { tools_by_name: { "file.exists": [] } } }, "expect.calls.tools_by_name.file.exists"],
  [{ calls: { llm: { judge: [{ prompt: "Judge b.ts" }] } } }, "expect.calls.llm.judge[0].prompt"],
] as const)("a wrong expectation fails with a diff: %j", async ([expected, shown]) => {
  expect(exits(1, await tried(REVIEW, { ...FOUND, expect: expected })).stdout).toContain(shown);
});

test("a mock is held to its step's type, and its result to the step's checks", async () => {
  const withMocks = (mocks: object) => tried(REVIEW, { ...FOUND, mocks: { ...FOUND.mocks, ...mocks } });
  const misfit = await withMocks({ tools: { look: { exists: "yes" } } });
  expect(exits(1, misfit).stdout).toContain("The mock for look does not fit the step: exists must be boolean.");
  const poor = { ...FINE, notes: "poor" };
  expect(exits(1, await withMocks({ llm: { judge: poor } })).stdout).toContain('must contain "fine"');
  exits(0, await withMocks({ llm: { judge: { $attempts: [poor, FINE] } } }));
});

test("no fallback hides a missing mock, where a mocked failure takes it", async () => {
  const workflow = skill("", log("risky", "fallback=rescue next=end retry=2 retry_delay=600000") + log("rescue"));
  const unmocked = await tried(workflow, { mocks: { cli: { rescue: {} } } });
  expect(exits(1, unmocked).stdout).toContain('The step risky has no mock. Add "risky" to mocks.cli');
  const steps = { risky: { status: "failed", attempts: 3 }, rescue: { status: "success" } };
  for (const risky of [{ exit_code: 2 }, { $error: "boom" }])
    exits(0, await tried(workflow, { mocks: { cli: { risky, rescue: {} } }, expect: { status: "success", steps } }));
  expect(exits(0, await tried(workflow, {}, "--allow-commands")).files).toEqual(["log"]);
});

test("items are mocked by path or all at once, with what a command prints or with its result", async () => {
  const each = cli("size", "wc", "", "each: [a, b, c]", "parse: json", "out: { bytes: integer }");
  const mocks = { cli: { size: { bytes: 1 }, "size[1]": { stdout: '{"bytes": 2}' } } };
  const outputs = { sizes: [{ bytes: 1 }, { bytes: 2 }, { bytes: 1 }] };
  exits(0, await tried(skill("", `${each}output {\n  sizes: steps.size\n}`), { mocks, expect: { outputs } }));
});

test("a gate is answered by the fixture alone, and saves nothing", async () => {
  const workflow = skill("", gate("gate", "save_to: answer.txt"));
  expect(exits(1, await tried(workflow, {})).stdout).toContain("gate waits for an answer. Add it to prompt_values.");
  expect(exits(0, await tried(workflow, { prompt_values: { gate: "yes" } })).files).toEqual([]);
});

test.for([
  ['{\n  "inputs": {},\n}', /skill\.fixture\.json:2:15/],
  ['{\n  "expects": {}\n}', /:2:3[\s\S]*Did you mean `expect`/],
  ['{ "expect": { "steps": { "jugde": {} } } }', /no step `jugde`[\s\S]*Did you mean `judge`/],
  ['{ "expect": { "status": "sucess" } }', /Did you mean `success`/],
  ['\ufeff{\r\n"_comment": "no inputs"\r\n}', /path is missing/],
] as const)("a bad fixture gets its place and cause: %s", async ([text, cause]) => {
  const project = new Project({ "skill.md": REVIEW, "skill.fixture.json": text });
  const { stdout, stderr } = exits(1, await project.wfc("test", "skill.md"));
  expect(stdout + stderr).toMatch(cause);
});

test("a folder of fixtures runs in one call, and together they cover the workflow", async () => {
  const absent = { inputs: { path: "b" }, mocks: { tools: { look: { exists: false } }, cli: { missing: {} } } };
  const files = { "cases/found.json": JSON.stringify(FOUND), "cases/absent.json": JSON.stringify(absent) };
  const project = new Project({ "skill.md": REVIEW, ...files });
  const report = outputsOf(await project.wfc("test", "skill.md", "--fixture", "cases", "--json"));
  expect(report.fixtures.map(({ fixture, pass }) => [fixture, pass])).toEqual([
    ["cases/absent.json", true],
    ["cases/found.json", true],
  ]);
  expect(report.not_reached).toEqual({ steps: [], arms: [] });
  expect(exits(2, await project.wfc("test", "skill.md")).stderr).toContain("There is no skill.fixture.json");
});

test("a recording holds a resumed run whole, with its retries, failures and files, and no secret", async () => {
  const workflow =
    cli("flaky", "test -e tried || { touch tried; exit 1; }; echo {{ secrets.HOOK }} | tee note", "retry=1") +
    cli("lint", "echo bad; exit 3", "", "allow_failure: true") +
    gate() +
    `output {\n  note: "{{ file(inputs.note) }} {{ steps.flaky.attempts }} {{ steps.lint.exit_code }} {{ run.id }}"\n}`;
  const project = new Project({
    "skill.md": skill("secrets: [HOOK]\ninputs:\n  note: { type: string, default: note }", workflow),
  });
  project.env.HOOK = "https://hooks.example/s3cret";
  const record = ["--record-fixture", "skill.fixture.json"];
  expect(exits(3, await project.wfc("run", "skill.md", ...record)).stderr).toContain(record.join(" "));
  exits(0, await project.wfc("resume", "skill.md", ...record, "--answer", "gate=yes"));
  expect(project.read("skill.fixture.json")).toMatch(/<secret HOOK>\\n 2 3 run_/);
  expect(project.read("skill.fixture.json")).not.toContain("s3cret");
  fs.rmSync(project.at("note"));
  delete project.env.HOOK;
  exits(0, await project.wfc("test", "skill.md"));
  exits(2, await project.wfc("run", "skill.md", "--record-fixture", "skill.md"));
});

const generated = randomWorkflows(Number(process.env.SEED ?? 8), Number(process.env.RUNS ?? 8))
  // Times, and the length of a path, differ from run to run.
  .filter((text) => !/_(at|path)\b/.test(text));

test.for(generated.map((text, index) => ({ text, index })))(
  "generated workflow $index: its recording replays, and its dry run reaches every step that ran",
  async ({ text }) => {
    const project = new Project({ "skill.md": text, ...FIXTURES.files });
    await serveModel(project, () => FIXTURES.modelAnswer);
    const input = ["--input", JSON.stringify(FIXTURES.inputs)];
    const real = await project.wfc(
      "run",
      "skill.md",
      ...input,
      "--run-id",
      "r1",
      "--record-fixture",
      "skill.fixture.json",
    );
    exits(0, await project.wfc("test", "skill.md"));
    const rehearsal = await project.wfc("dryrun", "skill.md", ...input, "--json");
    if (real.code === 0) exits(0, rehearsal);
    const reached = JSON.parse(rehearsal.stdout).steps.flatMap(({ path, reached }) => (reached ? path : []));
    const ran = recordsOf(project).flatMap(({ type, path }) => (type === "start" ? path.replace(/\[.*?\]/g, "") : []));
    expect(
      ran.filter((path) => !reached.includes(path)),
      text,
    ).toEqual([]);
  },
);

test("a runtime module's own util tool is recorded and mocked like any other", async () => {
  const project = new Project({
    "skill.md": skill("", "step roll type=tool {\n  tool: util.random_number\n  out: { n: number }\n}"),
    "runtime.js": 'export default { tools: { "util.random_number": async () => ({ n: 4 }) } };',
  });
  const wfc = (command: string, ...flags: string[]) =>
    project.wfc(command, "skill.md", "--runtime", "runtime.js", ...flags);
  exits(0, await wfc("run", "--record-fixture", "skill.fixture.json"));
  exits(0, await wfc("test"));
  exits(0, await wfc("dryrun"));
});

test("a model step that an agent CLI carries out is mocked under llm too", async () => {
  const project = new Project({
    "a.flow.yaml": "version: '0.1.0'\ncli: claude\nsteps: [{ id: ask, type: llm, prompt: Name it }]",
    "a.fixture.json": JSON.stringify({
      mocks: { llm: { ask: "Quick" } },
      expect: { outputs: { ask: "Quick" }, calls: { llm: { ask: [{ prompt: "Name it" }] } } },
    }),
  });
  exits(0, await project.wfc("test", "a.flow.yaml"));
});

test("a fixture that holds its run's ID passes when the test's run is kept under another", async () => {
  const fixture = { run_id: "recorded", expect: { outputs: { id: "recorded" } } };
  const { stdout } = exits(
    0,
    await tried(skill("", 'output {\n  id: "{{ run.id }}"\n}'), fixture, "--runs-dir", "kept"),
  );
  expect(stdout).toMatch(/skill.fixture.json {2}run_\d+/);
});
