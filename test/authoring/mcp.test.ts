import { symlinkSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { exits, Project, skill, WFC } from "../support/project.js";
import { cli, gate, hangOnce, isAlive, log, until } from "../support/runs.js";

const GREET = skill(
  "description: Greets.\ninputs:\n  who: string\n  times: { type: integer, default: 1 }\noutputs:\n  said: string\n  note?: string",
  `${cli("say", "echo hi {{ inputs.who }}", "parse=text")}\noutput {\n  said: steps.say\n  note: null\n}`,
);

/** The client checks each result against its tool's schema, and any line that is no message fails the test. */
async function connect(project: Project, ...flags: string[]) {
  const client = new Client({ name: "test", version: "1" });
  const errors: unknown[] = [];
  client.onerror = (error) => errors.push(error);
  const args = [WFC, "mcp", "--project", project.dir, ...flags];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env: project.env, cwd: project.root }),
  );
  onTestFinished(async () => {
    await client.close();
    expect(errors).toEqual([]);
  });
  const { tools } = await client.listTools();
  const call = (name: string, args: object, options?: object) =>
    client.callTool({ name, arguments: args }, undefined, options);
  const result = async (name: string, args: object) => (await call(name, args)).structuredContent;
  const refusal = async (name: string, args: object) => {
    const { isError, content } = await call(name, args);
    expect(isError, JSON.stringify(args)).toBe(true);
    return content[0].text;
  };
  return { client, tools, call, result, refusal };
}

test("each skill is a typed tool", async () => {
  const project = new Project({
    ".runeflow/skills/greet.md": GREET.replace("sample", "Greet someone"),
    ".runeflow/skills/runeflow_run.flow.yaml": "version: '0.1.0'\nsteps: [{ id: a, type: deterministic, command: ls }]",
    ".runeflow/skills/broken.md": skill("", "step a type=nope {}"),
  });
  const { tools, call, refusal } = await connect(project);
  expect(tools.map(({ name }) => name)).toEqual([
    "runeflow_run",
    "runeflow_resume",
    "runeflow_validate",
    "Greet_someone",
    "runeflow_run_2",
  ]);
  expect(tools[3]).toMatchObject({
    description: "Greets.",
    inputSchema: { properties: { who: { type: "string" }, times: { type: "integer", default: 1 } }, required: ["who"] },
  });
  expect(JSON.stringify(tools[3].outputSchema)).toContain('"said":{"type":"string"}');

  const progress: string[] = [];
  const who = `$(touch x) ${"y".repeat(300_000)}`;
  const done = await call("Greet_someone", { who }, { onprogress: ({ message }) => progress.push(message) });
  expect(done).toMatchObject({
    isError: false,
    structuredContent: { status: "success", outputs: { said: `hi ${who}` } },
  });
  expect(JSON.parse(done.content[0].text)).toEqual(done.structuredContent);
  expect(progress.join()).toContain("say");
  expect(await refusal("Greet_someone", { whom: "Ann" })).toContain("Did you mean who?");
  await expect(call("runeflow_rnu", {})).rejects.toThrow("Did you mean `runeflow_run`?");
});

test("a new skill is announced, and an edited one is built again", async () => {
  const project = new Project();
  const { client, result } = await connect(project);
  const announced = new Promise((heard) => client.setNotificationHandler(ToolListChangedNotificationSchema, heard));
  project.write(".runeflow/skills/greet.md", GREET);
  await announced;
  expect((await result("sample", { who: "Ann" })).outputs.said).toBe("hi Ann");
  project.edit(".runeflow/skills/greet.md", "echo hi", "echo bye");
  expect((await result("sample", { who: "Ann" })).outputs.said).toBe("bye Ann");
});

test("a run waits at its gates and stops at a failure, and a resume repeats nothing", async () => {
  const steps = [
    log("first"),
    gate("ok", "choices: [yes, no]"),
    gate("size", "schema: { n: integer }"),
    cli("last", "test -e mended"),
  ];
  const project = new Project({ "-a.md": skill("", `${steps.join("")}output { n: steps.size.answer.n }`) });
  const { call, result, refusal } = await connect(project);
  const { resume, ...waiting } = await result("runeflow_run", { skill_path: "-a.md", runs_dir: "runs" });
  expect(waiting).toMatchObject({ status: "halted_on_input", waiting: [{ path: "ok", choices: ["yes", "no"] }] });
  expect(await refusal("runeflow_resume", { ...resume, answers: { ok: "maybe" } })).toContain("not one of yes, no");
  expect(await call("runeflow_resume", { ...resume, answers: { ok: "yes", size: { n: 3 } } })).toMatchObject({
    isError: true,
    structuredContent: { status: "halted_on_error", error: { step: "last" } },
  });
  project.write("mended", "");
  expect(await result("runeflow_resume", resume)).toEqual({
    run_id: waiting.run_id,
    status: "success",
    outputs: { n: 3 },
  });
  expect([project.lines("log"), project.exists(`runs/${waiting.run_id}`)]).toEqual([["first"], true]);
});

test("the gates of a flowai folder are answered too, and what a flow logs stays off stdout", async () => {
  const project = new Project({
    "ask/workflow.yaml": `name: ask\nversion: "1"\ndefaults: { worktree_disabled: true }\nnodes:\n  ok: { type: human, label: Ok, question: "{{args.prompt}}?", options: [go, stop] }`,
    "loud.flow.ts": `import { flow } from "@relayflows/surface";\nconsole.log("{");\nexport default flow("loud", async (f) => {\n  console.log("noise");\n  await f.run("echo ran >> log");\n  f.done("success");\n});`,
  });
  const { result } = await connect(project);
  const asked = await result("runeflow_run", { skill_path: "ask", inputs: { prompt: "Ship" }, answers: { ok: "go" } });
  expect(asked.status).toBe("success");
  expect((await result("runeflow_run", { skill_path: project.at("loud.flow.ts") })).status).toBe("success");
  expect(project.lines("log")).toEqual(["ran"]);
});

test("mistakes come back with their places, and nothing runs", async () => {
  const project = new Project({
    "right.md": skill("", log("a")),
    "wrong.md": skill("", `${log("a")}output { x: steps.b }`),
  });
  const { result, refusal } = await connect(project);
  expect(await result("runeflow_validate", { skill_path: "right.md" })).toEqual({ valid: true, issues: [] });
  expect(await result("runeflow_validate", { skill_path: "wrong.md" })).toMatchObject({
    valid: false,
    issues: [{ file: "wrong.md", line: 12 }],
  });
  expect(await refusal("runeflow_run", { skill_path: "wrong.md" })).toContain("wrong.md:12");
  expect(await refusal("runeflow_run", { skill_path: "rihgt.md" })).toContain("Did you mean `right.md`?");
  expect(await refusal("runeflow_run", { path: "right.md" })).toContain("skill_path");
  expect(project.exists("log")).toBe(false);
});

test("nothing outside the project is run or shown", async () => {
  const outside = skill("description: Private words.", log("a"));
  const project = new Project({
    "../out/far.md": outside,
    "../out/far.ts": "export const word = 'Private words.';",
    "../out/far.json": '"Private words."',
    "../my project 2/far.md": outside,
    "near.md": skill("", log("a")),
    "calls.md": skill("", "step a type=call { workflow: ../out/far.md }"),
    "reads.md": skill("", "output { a: \"{{ file('linked.md') }}\" }"),
    "through.md": skill("", "step a type=call { workflow: ./calls.md }"),
    ".runeflow/skills/note.txt": "",
  });
  for (const kind of ["ts", "json"])
    project.write(
      `${kind}.flow.ts`,
      `import { flow } from "@relayflows/surface";\nimport * as far from "../out/far.${kind}";\nexport default flow("a", async (f) => {\n  console.log(far);\n  f.done("success");\n});`,
    );
  symlinkSync(project.at("../out/far.md"), project.at("linked.md"));
  symlinkSync(project.at("../out/far.md"), project.at(".runeflow/skills/far.md"));
  symlinkSync(project.at("../out"), project.at("door"));
  const { tools, refusal } = await connect(project);
  expect(tools).toHaveLength(3);
  const paths = [
    "../out/far.md",
    project.at("../my project 2/far.md"),
    "linked.md",
    "door/far.md",
    "door/none.md",
    "calls.md",
    "reads.md",
    "through.md",
    "ts.flow.ts",
    "json.flow.ts",
  ];
  for (const skill_path of paths) {
    for (const tool of ["runeflow_run", "runeflow_validate"])
      expect(await refusal(tool, { skill_path }), skill_path).toContain("is outside the project");
  }
  expect(await refusal("runeflow_validate", { skill_path: "." })).toContain("not a workflow's file");
  expect(await refusal("runeflow_run", { skill_path: "near.md", runs_dir: "door/runs" })).toContain("outside");
  expect(project.exists("log")).toBe(false);
});

test("a cancelled call stops its processes, and can be resumed", async () => {
  const project = new Project({ "skill.md": skill("", log("first") + hangOnce("hang")) });
  const { call, result } = await connect(project);
  const controller = new AbortController();
  const running = call("runeflow_run", { skill_path: "skill.md", run_id: "r1" }, { signal: controller.signal });
  await until(() => project.exists("hung"));
  controller.abort();
  await expect(running).rejects.toThrow();
  await until(() => !isAlive(project));
  expect((await result("runeflow_resume", { skill_path: "skill.md" })).status).toBe("success");
  expect(project.lines("log")).toEqual(["first", "hang", "hang"]);
});

test("a client that goes away takes its runs with it", async () => {
  const project = new Project({ "skill.md": skill("", hangOnce("hang")) });
  const { client, call } = await connect(project);
  const running = call("runeflow_run", { skill_path: "skill.md" }).catch(() => {});
  await until(() => project.exists("hung"));
  await client.close();
  await running;
  await until(() => !isAlive(project));
});

test("the server ends with its stdin, and refuses what is no project", async () => {
  const project = new Project();
  expect(exits(0, await project.wfc("mcp")).stdout).toBe("");
  expect(exits(2, await project.wfc("mcp", "--project", "/")).stderr).toContain("no project");
});

test("a runtime module is used as it is now, and what it logs stays off stdout", async () => {
  const module = (word: string) =>
    `console.log("loading");\nexport default { tools: { "my.word": async () => { console.log({ a: 1 }); return { word: "${word}" }; } } };`;
  const step = "step a type=tool {\n  tool: my.word\n  out: { word: string }\n}\noutput { word: steps.a.word }";
  const project = new Project({ "runtime.mjs": module("old"), ".runeflow/skills/a.md": skill("", step) });
  const { result } = await connect(project, "--runtime", "runtime.mjs");
  expect((await result("sample", {})).outputs).toEqual({ word: "old" });
  project.write("runtime.mjs", module("new"));
  expect((await result("sample", {})).outputs).toEqual({ word: "new" });
  expect(await result("runeflow_validate", { skill_path: ".runeflow/skills/a.md" })).toEqual({
    valid: true,
    issues: [],
  });
});

test("a secret in a run's outputs does not reach the agent", async () => {
  const workflow = `${cli("show", "echo $MY_TOKEN $HOOK", "parse=text")}\noutput {\n  said: steps.show\n}`;
  const project = new Project({ "skill.md": skill("secrets: [HOOK]", workflow), ".env": "HOOK=https://hook.test/1" });
  project.env.MY_TOKEN = "hunter2-hunter2";
  const { result } = await connect(project);
  for (const turn of ["first", "again"]) {
    const { outputs } = await result("runeflow_run", { skill_path: "skill.md", runs_dir: "elsewhere", run_id: "r" });
    expect(outputs, turn).toEqual({ said: "<secret MY_TOKEN> <secret HOOK>" });
  }
});
