import { chmodSync, cpSync } from "node:fs";
import { expect, test } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { compile, typeErrors } from "../support/compile.js";
import { exits, outputsOf } from "../support/project.js";
import { AgentProject, flagOf } from "./relayflows-and-runner.support.js";

async function flow(steps: object[], more: object = {}, files: Record<string, string> = {}): Promise<AgentProject> {
  const spec = JSON.stringify({ version: "0.1.0", cli: "claude", steps, ...more });
  const project = new AgentProject({ "x.flow.json": spec, ...files });
  await compile(project, "x.flow.json");
  return project;
}

const run = (id: string, command: string, more = {}) => ({ id, type: "deterministic", command, ...more });
const ask = (id: string, prompt: string, more = {}) => ({ id, type: "llm", prompt, ...more });
const work = (id: string, instruction: string, more = {}) => ({ id, type: "agent", instruction, ...more });
const gate = (type: string, fields: object) => ({ verification: { type, ...fields } });
const failuresIn = (stderr: string) =>
  Object.fromEntries(Array.from(stderr.matchAll(/^✗ (\S+) .* (\w+)$/gm), ([, id, reason]) => [id, reason]));

test("each kind of step has its output, under any id, and bindings pass it on as data", async () => {
  const hostile = "'\"$(touch pwned)";
  const fields = {
    type: "object",
    required: ["status"],
    properties: { status: { type: "string" }, tags: { items: {} } },
  };
  const project = await flow([
    run("a/b", "printf ' out\\n'; printf err >&2; exit 3", {
      onNonZero: "record",
      dependsOn: ["a"],
      ...gate("json_schema", { schema: { properties: { stdout_tail: { type: "string" }, exit_code: { const: 3 } } } }),
    }),
    ask("a", `SAY ${JSON.stringify({ status: hostile, tags: [1, 2] })}`, { output: fields }),
    run("x=[", 'printf %s "$FLOWS_INPUT"', {
      input: {
        text: { step: "a/b", path: ["stdout_tail"] },
        status: { step: "a", path: ["status"] },
        tag: { step: "a", path: ["tags", 1] },
      },
    }),
    ask("flow", "SAY plain", { input: { all: { step: "a/b" } } }),
    work("__proto__", "DO echo 1 > made.txt\nSAY made"),
    run("unbound", "! env | grep FLOWS_INPUT"),
  ]);
  const outputs = new Map(Object.entries(outputsOf(await project.run())));
  const recorded = { exit_code: 3, stdout_tail: " out\n", stderr_tail: "err" };
  expect(outputs.get("a/b")).toEqual(recorded);
  expect(outputs.get("a")).toEqual({ status: hostile, tags: [1, 2] });
  expect(outputs.get("x=[")).toMatchObject({
    stdout_tail: JSON.stringify({ text: " out\n", status: hostile, tag: 2 }),
  });
  expect(outputs.get("flow")).toBe("plain");
  expect(outputs.get("__proto__")).toEqual({
    exit_code: 0,
    stdout_tail: "made",
    stderr_tail: "",
    artifacts: ["made.txt"],
  });
  const call = project.calls.find(({ prompt }) => prompt.includes("SAY plain"));
  expect(call?.prompt).toContain(`input:\n${JSON.stringify({ all: recorded })}`);
  expect(flagOf(call, "--tools")).toBe("");
});

test("every check passes what it should, and fails what it should", async () => {
  const input = { word: { step: "source", path: ["stdout_tail"] } };
  const draft4 = {
    $schema: "http://json-schema.org/draft-04/schema#",
    items: [{ minimum: 1, exclusiveMinimum: true }],
    additionalItems: false,
  };
  const printing = (text: string) => ({ type: "deterministic", command: `printf '${text}'` });
  const saying = (type: "llm" | "agent") => (text: string) => (type === "llm" ? ask : work)("", text);
  const cases: [check: object, step: (text: string) => object, good: string, bad: string][] = [
    [gate("output_contains", { value: "Ok" }), printing, "is Ok", "is ok"],
    [
      gate("regex_match", { pattern: String.raw`(?i)\A(?P<w>[[:alpha:]\-]+)\_\pL{2}\Q.*\E$`, flags: "m" }),
      printing,
      "A-b_éß.*\\n.",
      "a_éßx",
    ],
    [
      gate("regex_match", { pattern: "^0$", in_output_at: ["stderr_tail"] }),
      (command) => run("", command),
      "printf 0 >&2",
      "printf 0",
    ],
    [
      gate("regex_match", { pattern: "^yes", in_output_at: ["a", 0] }),
      saying("agent"),
      'SAY {"a":["yes"]}',
      'SAY {"b":"yes"}',
    ],
    [gate("word_count_bounds", { min: 2, max: 3 }), printing, "a b\\nc", "a b c d"],
    [{ input, ...gate("references_input", { input_key: "word" }) }, printing, "some tea", "coffee"],
    [gate("subprocess_gate", { command: `sh -c 'test "$INPUT" = "a \\$b"'` }), printing, "a $b", "a"],
    [gate("subprocess_gate", { command: "true", from_output: ["n"] }), saying("agent"), 'SAY {"n":0}', "SAY {}"],
    [gate("artifact_exists", { path: "new.txt" }), saying("agent"), "DO touch new.txt", "SAY I wrote new.txt"],
    [{ output: draft4 }, saying("llm"), "SAY [2]", "SAY [1]"],
    [
      gate("json_schema", { schema: { properties: { stdout_tail: { const: "hi" } } } }),
      saying("agent"),
      "SAY hi",
      "SAY ho",
    ],
  ];
  const sources = [
    run("source", "printf tea", gate("json_schema", { schema: { properties: { stdout_tail: {} } } })),
    run("red", "exit 1", { onNonZero: "record" }),
  ];
  const good = cases.map(([check, step, text], n) => ({ ...step(text), ...check, id: `good${n}` }));
  good.push(run("green", "true", gate("steps_green", { ids: ["source"] })));
  // All of these start at once, so that none is held back by another's failure.
  const dependsOn = [...good, ...sources].map(({ id }) => id);
  const bad = cases.map(([check, step, , text], n) => ({ ...step(text), ...check, id: `bad${n}`, dependsOn }));
  bad.push({ ...run("notGreen", "true", gate("steps_green", { ids: ["source", "red"] })), dependsOn });
  const project = await flow([...sources, ...good, ...bad]);
  const { stderr } = exits(1, await project.run());
  expect(failuresIn(stderr), stderr).toMatchObject(
    Object.fromEntries(bad.map(({ id }) => [id, "verification_failed"])),
  );
});

test("iterations are for missed checks only, and a failure starts nothing new", async () => {
  const project = await flow([
    ask("source", "SAY {}", { output: { properties: { note: { type: "string" } } } }),
    run("third", "echo x >> ../tries; test $(wc -l < ../tries) = 3", { maxIterations: 3 }),
    ...[
      run("slow", "echo x >> ../slow; sleep 20", { maxIterations: 2, timeoutMs: 9000, lease_ms: 200 }),
      run("absent", "touch ../never", { maxIterations: 2, input: { note: { step: "source", path: ["note"] } } }),
      ask("broken", "DO false", { maxIterations: 2 }),
      work("lost", "Go.", { cwd: "nowhere" }),
    ].map((step) => ({ ...step, dependsOn: ["source", "third"] })),
    run("after", "touch ../never", { dependsOn: ["slow"] }),
  ]);
  const { stderr } = exits(1, await project.run());
  expect(failuresIn(stderr)).toMatchObject({
    slow: "timeout",
    absent: "worker_error",
    broken: "worker_error",
    lost: "worker_error",
  });
  expect([project.lines("../slow").length, project.calls.length, project.exists("../never")]).toEqual([1, 2, false]);
});

test("reset gives the next attempt a clean workspace, and inspect the one that was left", async () => {
  const secondTime = (name: string, first: string) =>
    `DO echo x >> ${name}; test -e ../${name} && echo ok || { touch ../${name}; ${first}; }`;
  const judged = { maxIterations: 2, ...gate("output_contains", { value: "ok" }) };
  const project = await flow([
    work("missed", secondTime("missed", "echo no"), judged),
    work("inspected", secondTime("inspected", "echo my first try"), { ...judged, recoveryMode: "inspect" }),
    work("died", secondTime("died", "kill -9 $AGENT_PID")),
  ]);
  exits(0, await project.run());
  expect(["missed", "inspected", "died"].map((name) => project.lines(name).length)).toEqual([1, 2, 1]);
  expect(project.calls.filter(({ prompt }) => prompt.includes("said: my first try"))).toHaveLength(1);
});

test("manual recovery waits for a person after an interruption", async () => {
  const project = await flow([work("a=b", "DO test -e hung || { touch hung; sleep 20; }", { recoveryMode: "manual" })]);
  const child = project.start("skill.mjs");
  await expect.poll(() => project.exists("hung"), { timeout: 15_000 }).toBe(true);
  child.kill("SIGTERM");
  await child.done;
  const { waiting } = JSON.parse(exits(3, await project.run("--resume", "--json")).stdout);
  exits(0, await project.run("--resume", "--answer", `${waiting[0].path}=retry`));
});

test("a killed CLI is reset before it is called again, and under manual waits for a person", async () => {
  const dying = (name: string) =>
    `DO echo try >> ${name}; test -e ../${name} || { touch ../${name}; kill -9 $AGENT_PID; }`;
  const project = await flow([
    work("again", dying("again"), { maxIterations: 2 }),
    work("asks", dying("asks"), { recoveryMode: "manual", dependsOn: ["again"] }),
  ]);
  expect(exits(3, await project.run()).stderr).toContain("interrupted");
  exits(0, await project.run("--resume", "--answer", "asks=retry"));
  expect(["again", "asks"].map((name) => project.lines(name).length)).toEqual([1, 2]);
});

test("what a command beside an agent writes is neither undone nor held against the agent", async () => {
  const project = await flow([
    work("reader", "DO sleep 1", { permissions: { accessPreset: "readonly" } }),
    run("writer", "sleep 0.6; touch written"),
  ]);
  exits(0, await project.run());
  expect(project.exists("written")).toBe(true);
});

test("agents in different folders start together outside git", async () => {
  const folders = ["a", "b", "c", "d"];
  const files = Object.fromEntries(folders.map((name) => [`${name}/file`, ""]));
  const project = await flow(
    folders.map((cwd) => work(cwd, "Work.", { cwd })),
    {},
    files,
  );
  exits(0, await project.run());
});

test("permissions are enforced on the files", async () => {
  const project = await flow([
    work("inside", "DO mkdir docs; touch docs/a", { permissions: { fileGlobs: ["docs/**"] } }),
    work("outside", "DO touch stray", { permissions: { fileGlobs: ["docs/**"], accessPreset: "readwrite" } }),
    work("reader", "DO touch docs/b", { permissions: { fileGlobs: ["docs/**"], accessPreset: "readonly" } }),
  ]);
  expect(Object.keys(failuresIn(exits(1, await project.run()).stderr))).toEqual(["outside", "reader", "flow"]);
  expect(["docs/a", "stray", "docs/b"].map((name) => project.exists(name))).toEqual([true, false, false]);
});

test("agents that name one surface take turns", async () => {
  const holding = "DO mkdir ../../lock && sleep 0.2 && rm -r ../../lock";
  const steps = ["a", "b"].map((cwd) => work(cwd, holding, { cwd, surfaces: { external: ["pr://1"] } }));
  const project = await flow(steps, {}, { "a/file": "", "b/file": "" });
  project.commit("start");
  exits(0, await project.run());
  expect(project.calls.map(({ cwd }) => cwd).sort()).toEqual([project.at("a"), project.at("b")]);
});

test.each([["$0.25/run"], [{ tokens: 120 }], [{ maxTokensOut: 20, window: "day" }]])(
  "the budget %j allows its limit, and stops the step after the one that crosses it",
  async (budget) => {
    const steps = [ask("a", "Hi"), ask("b", "Hi", { dependsOn: ["a"] }), run("c", "true", { dependsOn: ["b"] })];
    const project = await flow(steps, { budget });
    expect(failuresIn(exits(1, await project.run()).stderr)).toMatchObject({ c: "budget_exceeded" });
  },
);

test("the CLI and model come from the step, its agent or flows.json, and a wrapper speaks the protocol", async () => {
  const project = new AgentProject({
    "flows/flows.json": '{ "cli": "../tools/own" }',
    "tools/own":
      '#!/bin/sh\necho relayflows-agent-cli-v1; read -r line; echo relayflows-agent-cli-v1-execute; printf "%s %s" "$1" "$line"',
    "flows/deep/x.yml": `\uFEFFversion: 0.1.0
budget: $5/run
agents: { named: { cli: claude, model: big } }
steps:
  - &step { id: a, type: agent, instruction: Go., model: own }
  - { <<: *step, id: b, agent: named, model: small }
  - { id: c, type: agent, instruction: Go., agent: named }
  - { <<: *step, id: d, cli: claude, resume: old-1 }`.replaceAll("\n", "\r\n"),
  });
  expect((await project.build("flows/deep/x.yml")).stderr).toContain("adds no dollars");
  expect(exits(2, await project.run()).stderr).toContain("tools/own");
  chmodSync(project.at("tools/own"), 0o755);
  expect(outputsOf(await project.run()).a.stdout_tail).toMatch(
    /^--relayflows-adapter-v1 .*"instruction":"Go.","model":"own"/,
  );
  expect(project.calls.map((call) => flagOf(call, "--resume") ?? flagOf(call, "--model"))).toEqual([
    "small",
    "big",
    "old-1",
  ]);
});

test("the compiled dialect runs", async () => {
  const retry = { initial_backoff_ms: 100, max_backoff_ms: 60_000, multiplier: 2, jitter_percent: 20 };
  const project = await flow([
    run("second", "cat log; echo ok >> log", {
      depends_on: ["first"],
      max_iterations: 2,
      retry,
      verification: { output_contains: "ok" },
    }),
    run("first", "echo first > log", { verification: {} }),
  ]);
  expect(outputsOf(await project.run()).second.stdout_tail).toBe("first\nok\n");
});

test("the example runs, and its program passes tsc --strict", async () => {
  const project = new AgentProject();
  cpSync(inPackage("examples", "relayflows"), project.dir, { recursive: true });
  project.install("npm", "#!/bin/sh\ntest -e src/fixed");
  project.edit("repair.flow.yaml", "Do not change the tests.", "\n      DO mkdir src; touch src/fixed");
  expect((await project.build("repair.flow.yaml")).stderr).not.toContain("warning");
  expect(outputsOf(await project.run())).toMatchObject({ test: { exit_code: 1 }, retest: { exit_code: 0 } });
  await compile(project, "repair.flow.yaml", "program.ts");
  expect(await typeErrors(project)).toBe("");
});

test.runIf(process.platform === "linux")("an input too large for a variable fails with its name", async () => {
  const project = await flow([
    run("big", "yes | head -c 140000", gate("json_schema", { schema: { properties: { stdout_tail: {} } } })),
    run("bound", "true", { input: { all: { step: "big" } } }),
  ]);
  const { stderr } = exits(1, await project.run());
  expect(stderr).toMatch(/\$FLOWS_INPUT is too large/);
});
