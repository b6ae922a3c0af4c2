import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { execa } from "execa";
import { describe, expect, test, vi } from "vitest";
import { positionOf } from "../../src/diagnostics/position.js";
import { inPackage } from "../../src/package-root.js";
import { buildFile, checkFile } from "../../src/pipeline/compile.js";
import { compilerPath } from "../../src/typescript/compiler.js";
import { errorsOf } from "../support/checking.js";
import { exits, outputsOf, Project } from "../support/project.js";
import { awaiting } from "../support/runs.js";

/** Stands in for `claude -p`. In the prompt, a line `DO …` is a command to run, and `SAY …` the answer. */
const CLAUDE = `#!/usr/bin/env node
const fs = require("fs"), prompt = fs.readFileSync(0, "utf8");
const orders = (word) => [...prompt.matchAll(new RegExp("^" + word + " (.*)$", "gm"))].map((match) => match[1]);
const emit = (event) => console.log(JSON.stringify({ ...event, session_id: "s1" }));
fs.appendFileSync(process.env.HOME + "/calls", JSON.stringify({ prompt, args: process.argv.slice(2) }) + "\\n");
emit({ type: "system" });
for (const command of orders("DO")) require("child_process").execSync(command);
emit({ type: "result", result: orders("SAY")[0] ?? "done", total_cost_usd: 0.25, usage: { input_tokens: 9, output_tokens: 1 } });
`;

const source = (body: string, header = "{}", name = "main") =>
  `import { flow } from "@relayflows/surface";\nexport default flow("${name}", ${header}, async (f, input: any) => {\n${body}\n});\n`;

/** Builds in this process, which spares each test the start of a compiler. */
async function built(body: string, header?: string, files: Record<string, string> = {}): Promise<Project> {
  const project = new Project({ "main.flow.ts": source(body, header), "flows.json": '{ "cli": "claude" }', ...files });
  project.install("claude", CLAUDE);
  await rebuild(project);
  return project;
}

async function rebuild(project: Project, entry = "main.flow.ts"): Promise<void> {
  const { files, diagnostics } = await buildFile(project.at(entry), project.at("skill.mjs"));
  expect(errorsOf(diagnostics)).toEqual([]);
  for (const { path, text } of files ?? []) project.write(path, text);
}

const callsOf = (project: Project) => project.lines("../home/calls").map((line) => JSON.parse(line));
const startsOf = (project: Project, id: string) =>
  project
    .lines(`.wfc/runs/${id}/journal.jsonl`)
    .flatMap((line) => /"type":"start","path":"(.*?)"/.exec(line)?.[1] ?? []);

/** Runs under `--json`. What the flow logged is on stderr, and `--quiet` leaves it alone there. */
async function run(project: Project, code: number, ...args: string[]) {
  const { stdout, stderr } = exits(code, await project.run("--json", "--quiet", ...args));
  return { ...(stdout && JSON.parse(stdout)), stderr };
}

/** One script for many cases, which its input chooses from. */
const cases = (bodies: string[]) =>
  `switch (input) {\n${bodies.map((body, index) => `case ${index}: { ${body}; return; }`).join("\n")}\n}`;

describe("calls", () => {
  test("run gives stdout untrimmed or a record, and ids follow the order of the calls", async () => {
    const project = await built(`
      const late = f.run("echo late >> log");
      const text = await f.run("echo early >> log; echo ' hi '").gate((out) => out.includes("hi"));
      const record = await f.run("printf out; printf err >&2; exit 4", { onNonZero: "record" });
      await late;
      console.log(JSON.stringify([text, record, input]));
      f.done("success");`);
    const { stdout } = exits(0, await project.run("--run-id", "r"));
    const record = { ok: false, exitCode: 4, stdout: "out", stderr: "err", output: "out\nerr" };
    expect(JSON.parse(stdout.split("\n")[0])).toEqual([" hi \n", record, {}]);
    expect(project.lines("log")).toEqual(["early", "late"]);
    expect(startsOf(project, "r")).toEqual(["run-2", "run-2.gate", "run-3", "run-1", "complete-4"]);
  });

  test("the input is any JSON, inline or in a file, and all that is logged arrives", async () => {
    const project = await built(
      'console.log(JSON.stringify(input).repeat(input.times ?? 1)); f.done("success");',
      "{}",
      {
        "in.json": "[1]",
      },
    );
    expect((await run(project, 0, "--input", "in.json")).stderr).toBe("[1]\n");
    expect((await run(project, 0, "--input", '{"times":100000}')).stderr).toHaveLength(1_600_001);
    await run(project, 2, "--input", "{");
  });

  test("llm gives text, or JSON that fits the schema", async () => {
    const project = await built(`
      const text = await f.llm\`Count \${[1, 2]}\\nSAY \${3}\`;
      const output = { type: "array", items: { type: "integer" } };
      console.log(text, await f.llm("List.\\nSAY " + input, { output, model: "small" }));
      f.done("success");`);
    expect((await run(project, 0, "--input", '"[4]"')).stderr).toBe("3 [ 4 ]\n");
    const [first, second] = callsOf(project);
    expect(first.prompt).toBe("Count 1,2\nSAY 3");
    expect(second.prompt).toContain('"type":"integer"');
    expect(second.args.join(" ")).toMatch(/--model small .*--tools {2}/);
    expect((await run(project, 1, "--input", '"[0.5]"')).error).toMatchObject({
      step: "llm-2",
      reason: "verification_failed",
    });
  });

  test("agent tries again after a missed gate, and is held to its permissions", async () => {
    const project = await built(`
      const task = "DO test -e ~/tried && touch " + input + "; touch ~/tried\\nSAY ready";
      const options = { task, maxIterations: 2, permissions: { fileGlobs: ["*.md"] } };
      console.log(JSON.stringify(await f.agent("writer", options).gate({ type: "artifact_exists", path: input })));
      f.done("success");`);
    project.commit("Start");
    const result = { summary: "ready", artifacts: ["a.md"], completionReason: "success", sessionId: "s1" };
    expect(JSON.parse((await run(project, 0, "--input", '"a.md"')).stderr)).toEqual(result);
    expect(callsOf(project)[1].prompt).toContain("a.md was not written");
    expect((await run(project, 1, "--input", '"b.txt"')).error.message).toContain("outside the allowed paths");
    expect(project.exists("b.txt")).toBe(false);
  });

  test("agent takes a folder and a conversation, and is called again after a crash", async () => {
    const project = await built(
      `const task = "DO test -e ~/crashed || { touch ~/crashed; kill -9 $PPID; }; touch made";
       console.log((await f.agent("worker", { task, cwd: "sub", resume: "s0" })).artifacts);
       f.done("success");`,
      "{}",
      { "sub/keep": "" },
    );
    expect((await run(project, 0)).stderr).toBe("[ 'made' ]\n");
    expect(callsOf(project).map(({ args }) => args[args.indexOf("--resume") + 1])).toEqual(["s0", "s0"]);
  });

  test("an agent's last timeout is a result", async () => {
    const project = await built(`
      console.log((await f.agent("slow", { task: "DO sleep 30", timeout: "0.2s", transportRetries: 0 })).completionReason);
      f.done("success");`);
    expect((await run(project, 0)).stderr).toBe("timeout\n");
  });

  test("human waits past catch and finally, lists all questions, and takes only answers that it can use", async () => {
    const project = await built(`
      try {
        const asked = [f.human("A?", { to: "ann" }), f.human("B?", { to: "slack:#ops" })];
        const [a, b] = await Promise.all([...asked, f.run("echo ran >> log")]);
        console.log(a, b);
      } catch { console.log("caught"); } finally { console.log("finally"); }
      f.done("success");`);
    const { waiting, stderr } = await run(project, 3);
    expect(waiting.map(({ path }) => path)).toEqual(["human-1", "human-2"]);
    expect(stderr).not.toMatch(/caught|finally/);
    for (const answer of ["human-3=yes", "human-9=yes", "nope=yes", "human-1=maybe"])
      await run(project, 2, "--resume", "--answer", answer);
    const last = await run(project, 0, "--resume", "--answer", "human-1=yes", "--answer", "human-2=no");
    expect([last.stderr, project.lines("log")]).toEqual(["true false\nfinally\n", ["ran"]]);
  });

  test("dispatch numbers a child's steps behind its own id, and fails on any verdict but success", async () => {
    const child = source('await f.run("echo child >> log"); f.done(input.verdict, { detail: "why" });', "{}", "child");
    const project = await built(
      `console.log(JSON.stringify(await f.dispatch("child", input)));
       await f.human("Well?", { to: "ann" });
       f.done("success");`,
      '{ use: ["./sub/child.flow.ts"] }',
      { "sub/child.flow.ts": child },
    );
    await run(project, 3, "--run-id", "r", "--input", '{"verdict":"success"}');
    const { stderr } = await run(project, 0, "--run-id", "r", "--answer", "human-2=yes");
    expect(JSON.parse(stderr)).toEqual({ name: "child", completionReason: "success", completionDetail: "why" });
    expect(startsOf(project, "r").slice(0, 3)).toEqual(["dispatch-1", "dispatch-1--run-1", "dispatch-1--complete-2"]);
    expect(project.lines("log")).toEqual(["child"]);
    expect((await run(project, 1, "--input", '{"verdict":"declined"}')).error).toMatchObject({
      name: "step_failed",
      step: "dispatch-1",
    });
  });

  test("done decides the exit code, and its detail is redacted and cut", async () => {
    const project = await built('f.done(input, { detail: process.env.API_KEY + "😀".repeat(3000) });');
    project.env.API_KEY = "very-secret";
    const { outputs } = await run(project, 0, "--input", '"declined"');
    expect(outputs).toEqual({ completionReason: "declined", completionDetail: `<secret API_KEY>${"😀".repeat(1984)}` });
    for (const name of ["step_failed", "canceled", "budget_exceeded"])
      expect((await run(project, 1, "--input", `"${name}"`)).error).toMatchObject({ name, step: "complete-1" });
    expect((await run(project, 3, "--input", '"needs_human"')).stderr).not.toContain("--answer");
  });

  test("the step that crosses the budget stands, and the next does not start", async () => {
    const project = await built(
      'await f.llm`One`.gate(() => true); if (input.more) await f.run("true"); f.done("success");',
      '{ budget: "$0.10/run" }',
    );
    await run(project, 0);
    expect((await run(project, 1, "--input", '{"more":1}')).error).toMatchObject({
      name: "budget_exceeded",
      step: "run-2",
    });
    await run(project, 0, "--resume", "--budget", "1");
  });
});

test("each kind of failure has its name", async () => {
  const done = 'f.done("success")';
  const failures = [
    ["missing_completion", 'f.run("true")'],
    ["missing_completion", "await new Promise(() => {})"],
    ["duplicate_completion", `${done}; try { ${done} } catch {}`],
    ["operation_after_completion", `${done}; await f.run("touch never")`],
    ["unsupported_completion", 'f.done("finished")'],
    ["unsupported_completion", 'f.done("success", { detail: 1 })'],
    ["unawaited_step", `f.run("touch never"); ${done}`],
    ["unawaited_step", `f.run("true").then(() => {}); ${done}`],
    ["unsettled_derived_work", `const s = f.run("true"); s.then(() => new Promise(() => {})); await s; ${done}`],
    ["step_failed", `await f.run("exit 3").catch(() => {}); ${done}`],
    ["step_failed", 'await Promise.all([f.run("false"), f.run("touch never")])'],
    ["step_failed", 'await f.run("sleep 30", { timeout: 20 })'],
    ["gate_failed", 'await f.run("true").gate(() => 1 as any)'],
    ["unsupported_gate", 'await f.run("touch never").gate(() => true).gate(() => true)'],
    ["human_to_invalid", 'await f.human("Well?", { to: "mail:x" })'],
    ["invalid_spec", 'await f.run("touch never", { timeout: 16 + "m" })'],
    ["needs_hosted_service", "const g: any = f; await g.slack.post()"],
    ["flow_error", 'setTimeout(() => { throw new Error("stray"); }); await f.run("sleep 0.1")'],
  ];
  const project = await built(cases(failures.map(([, body]) => body)));
  const results = await Promise.all(failures.map((_, index) => run(project, 1, "--input", String(index))));
  expect(results.map(({ error }) => error.name)).toEqual(failures.map(([kind]) => kind));
  expect(project.exists("never")).toBe(false);
});

test("named gates pass and miss", async () => {
  const gates = [
    '{ type: "regex_match", pattern: "^GOOD", flags: "i", in_output_at: ["stdout_tail"] }',
    '{ type: "word_count_bounds", min: 2 }',
    '{ type: "references_input", input_key: "topic" }',
    `{ type: "subprocess_gate", command: 'test "$INPUT" = "good tea"' }`,
  ];
  const steps = gates.map((gate) => `f.run("printf '" + input.text + "'").gate(${gate}).then(() => "pass")`);
  const project = await built(
    `console.log((await Promise.allSettled([${steps}])).map((r) => r.status).join()); f.done("success");`,
  );
  await run(project, 0, "--input", '{"text":"good tea","topic":"tea"}');
  expect((await run(project, 1, "--input", '{"text":"bad","topic":"tea"}')).stderr).toContain(
    "rejected,rejected,rejected,rejected",
  );
});

describe("resume", () => {
  test.each([
    ["SIGKILL", null],
    ["SIGTERM", 143],
  ])("after %s, finished steps and gates do not run again", async (signal, code) => {
    const project = await built(`
      await f.run("echo one >> log").gate(() => (console.log("judged"), true));
      await f.run("test -e started || { touch started; sleep 30; }; echo two >> log").catch(() => console.log("caught"));
      f.done("success");`);
    const first = project.start("skill.mjs");
    await vi.waitUntil(() => project.exists("started"), { timeout: 10_000 });
    first.kill(signal);
    expect(await first.done).toMatchObject({ code, stdout: "judged\n" });
    expect([(await run(project, 0, "--resume")).stderr, project.lines("log")]).toEqual(["", ["one", "two"]]);
  });

  test.each([
    ["reset", []],
    ["inspect", ["half"]],
    ["manual", ["half"]],
  ])("an agent that was cut off recovers by %s", async (recoveryMode, left) => {
    const project = await built(`
      const task = "DO test -e ~/began || { echo half > work; touch ~/began; sleep 30; }";
      await f.agent("worker", { task, recoveryMode: "${recoveryMode}" });
      f.done("success");`);
    project.commit("Start");
    const first = project.start("skill.mjs");
    await vi.waitUntil(() => project.exists("../home/began"), { timeout: 10_000 });
    first.kill("SIGKILL");
    await first.done;
    if (recoveryMode === "manual") expect((await run(project, 3, "--resume")).waiting[0].path).toBe("agent-1");
    await run(project, 0, "--resume", ...(recoveryMode === "manual" ? ["--answer", "agent-1=retry"] : []));
    expect(project.lines("work")).toEqual(left);
  });

  test("concurrent branches get the same ids again", async () => {
    const project = await built(`
      const branch = async (name: string, wait: string) => {
        await f.llm\`DO \${wait}\`;
        await f.run("echo " + name + " >> log");
      };
      await Promise.all([branch("slow", "${awaiting("test -e log")}"), branch("quick", "true")]);
      await f.human("Well?", { to: "ann" });
      f.done("success");`);
    await run(project, 3);
    await run(project, 0, "--resume", "--answer", "human-5=yes");
    expect(project.lines("log")).toEqual(["quick", "slow"]);
  });

  test("other work under a finished id is refused until a person decides", async () => {
    const project = await built('await f.run("echo old >> log"); await f.run("false"); f.done("success");');
    await run(project, 1);
    project.write("main.flow.ts", source('await f.run("echo new >> log"); await f.run("true"); f.done("success");'));
    await rebuild(project);
    expect((await run(project, 2, "--resume")).stderr).toContain("[run_admission_conflict] run-1");
    await run(project, 0, "--resume", "--keep", "run-1");
    expect(project.lines("log")).toEqual(["old"]);
  });

  test("the path that handled a failure may be left", async () => {
    const project = await built(`
      try { await f.run("test -e mended"); await f.run("echo on >> log"); } catch { await f.run("touch mended"); }
      f.done("success");`);
    await run(project, 1);
    await run(project, 0, "--resume");
    expect(project.lines("log")).toEqual(["on"]);
  });
});

describe("check", () => {
  async function issuesOf(text: string, files = {}) {
    const { diagnostics } = await checkFile(new Project({ "main.flow.ts": text, ...files }).at("main.flow.ts"));
    return diagnostics.list().map(({ span, code, message }) => {
      const { line, column } = positionOf(span.source, span.start);
      return `${line}:${column} ${code} ${message}`;
    });
  }
  const child = (body: string, header?: string) => ({ "child.flow.ts": source(body, header, "child") });
  const uses = (depth: number) => (depth > 4 ? "{}" : `{ use: ["./${depth}.flow.ts"] }`);
  const level = (depth: number) => [`${depth}.flow.ts`, source("", uses(depth + 1), `level ${depth}`)];
  const USE = '{ use: ["./child.flow.ts"] }';

  test.each([
    [source("const = 1;"), /^3:7 syntax-error/],
    [`/* é */ import "./gone.js";\n${source("")}`, /^1:16 .*gone\.js` cannot be found/],
    ["export const x = 1;", /no default export/],
    ["export default {};", /does not use @relayflows/],
    [source("", USE), /named `main` too/, { "child.flow.ts": source("") }],
    [source("", uses(1)), /more than 3 deep/, Object.fromEntries([1, 2, 3, 4].map(level))],
    [source('const n: number = await f.run("é");'), /^3:7 .*'string' is not assignable/],
    [source('await f.slack.post("x");'), /^3:9 needs-hosted-service `f.slack`/],
    [source("", "{ tools: [Date.now()] }"), /^2:31 needs-hosted-service `tools`/],
    [source("").replace(/;\n$/, '.on("x");'), /needs-hosted-service `flow\(…\).on`/],
    [source("").replace("{ flow }", "{ flow, webhook }"), /^1:16 needs-hosted-service/],
    [
      source('await f.agent("a", { task: "t", cli: "claude", transport: "relay" });'),
      /needs-hosted-service `transport`/,
    ],
    [source('await f.agent("a", { tsk: "t", cli: "claude" });'), /^3:22 unknown-key/],
    [source('await f.agent("a", { task: "t" });'), /names no `cli`/],
    [source('await f.llm("text");'), /needs `options`/],
    [source('const timeout = "16m"; await f.run("x", { timeout });'), /`timeout` of f.run cannot be "16m"/],
    [source("", '{ budget: "$1" }'), /`budget` of a flow cannot be/],
    [
      source('await f.llm("x", { output: {}, model: "b" });'),
      /`b` is not among/,
      { "flows.json": '{"cli":"claude","models":["a"]}' },
    ],
    [source("", USE), /unreadable-file/],
    [source("", USE), /include-cycle/, child("", '{ use: ["./main.flow.ts"] }')],
    [source("", USE), /shares its parent's budget/, child("", '{ budget: "$1/run" }')],
    [source("", USE), /cannot call f.human/, child('await f.human("?", { to: "a" });')],
    [source('await f.dispatch("chlid");', USE), /named `chlid`/, child("")],
  ])("mistake %#", async (text, issue, files = {}) => {
    expect(await issuesOf(text, files)).toEqual([expect.stringMatching(issue)]);
  });

  test("Node's modules and globals, helper files and untyped inputs are no mistakes", async () => {
    const text = `import { readFileSync, type Stats } from "node:fs";
      import path from "path";
      import { flow } from "@relayflows/surface";
      import { greet } from "./helper.js";
      export default flow("main", async (f, input) => {
        const seen: (Stats | NodeJS.Timeout)[] = [setTimeout(() => {}, 1)];
        console.log(process.env.HOME, Buffer.from("x"), new URL(import.meta.url), path.sep, readFileSync, seen, input.name);
        await greet(f);
        f.done("success");
      });`;
    const helper =
      'import type { Ctx } from "@relayflows/surface";\nexport const greet = (f: Ctx) => f.run("echo hi");';
    expect(await issuesOf(text, { "helper.ts": helper })).toEqual([]);
  });
});

describe("build", () => {
  test("runs no code, gives the same bytes anywhere, and leaves out what the flow does not use", async () => {
    const top = 'import { writeFileSync } from "node:fs";\nwriteFileSync("loaded", await Promise.resolve(""));\n';
    const text = top + source('await f.run("true"); f.done("success", { detail: input.say });');
    const [here, there] = [new Project({ "main.flow.ts": text }), new Project({ "deep/er/main.flow.ts": text })];
    await Promise.all([here.build("main.flow.ts", "--dts"), there.build("deep/er/main.flow.ts")]);
    expect(here.exists("loaded")).toBe(false);
    expect(here.read("skill.mjs")).toBe(there.read("skill.mjs"));
    expect(here.read("skill.mjs")).not.toMatch(/stream-json|json-schema\.org/);
    expect(here.read("skill.d.mts")).toContain("completionReason");
    here.write("use.mjs", 'import { run } from "./skill.mjs"; console.log(JSON.stringify(await run({ say: "hi" })));');
    expect(outputsOf(await here.start("use.mjs").done).outputs.completionDetail).toBe("hi");
  });

  test("import says why it cannot convert a flow", async () => {
    const project = new Project({ "main.flow.ts": source("") });
    expect(exits(1, await project.wfc("import", "main.flow.ts")).stderr).toContain("cannot be converted");
  });

  test("a call from Markdown is refused", async () => {
    const skill = "```runeflow\nstep a type=call {\n  workflow: ./main.flow.ts\n}\n```\n";
    const project = new Project({ "main.flow.ts": source(""), "skill.md": skill });
    const { diagnostics } = await checkFile(project.at("skill.md"));
    expect(diagnostics.list().map(({ message }) => message)).toEqual([expect.stringContaining("it is a program")]);
  });

  test("a missing CLI is refused before anything runs", async () => {
    const project = await built('await f.run("touch ran"); await f.agent("a", { task: "t", cli: "codex" });');
    expect((await run(project, 2)).stderr).toContain("codex");
    expect(project.exists("ran")).toBe(false);
  });

  test("the example passes tsc --strict against the declarations, and runs", async () => {
    const paths = { "@relayflows/surface": ["./node_modules/wfc/dist/runtime-lib/flow/surface.d.ts"] };
    const compilerOptions = { strict: true, noEmit: true, module: "preserve", types: [], paths };
    const project = new Project({ "tsconfig.json": JSON.stringify({ compilerOptions }), ".gitignore": "node_modules" });
    cpSync(inPackage("examples", "relayflows-typescript"), project.dir, { recursive: true });
    mkdirSync(project.at("node_modules"));
    symlinkSync(inPackage(), project.at("node_modules/wfc"));
    expect((await execa(compilerPath(), ["--project", project.dir], { reject: false })).stdout).toBe("");

    project.install("claude", CLAUDE);
    await rebuild(project, "fix-tests.flow.ts");
    project.commit("Start");
    const input = JSON.stringify({ test: "test -e src/a || { echo 'DO mkdir src; touch src/a'; false; }" });
    await run(project, 0, "--input", input, "--answer", "human-4=yes");
    expect(project.git("show", "--format=%s", "--name-only")).toBe("done\n\nsrc/a\n");
  });
});
