import { expect, test } from "vitest";
import { built, exits, outputsOf } from "../support/project.js";
import { cli, gate, log, r1 } from "../support/runs.js";

const INPUTS = `description: Echoes its inputs.
inputs:
  base_branch: string
  count: { type: number, default: 3, description: "How many." }
  draft?: boolean
  labels?: [string]
  json?: string`;
const FIELDS = ["base_branch", "count", "draft", "labels", "json"];
const ECHO = `${cli("work", "git --version")}output {\n${FIELDS.map((name) => `  ${name}: inputs.${name}\n`).join("")}}`;

test("inputs come from flags by their type, and from --input, over which flags win", async () => {
  const p = await built(INPUTS, ECHO, { "in.json": '{"base_branch": "file", "count": 1, "json": "x"}' });
  expect(outputsOf(await p.run("--base-branch", "007", "--draft", "--labels", "a", "--labels", "b"))).toEqual({
    base_branch: "007",
    count: 3,
    draft: true,
    labels: ["a", "b"],
  });
  expect(outputsOf(await p.run("--input", "@in.json", "--count", "-2", "--no-draft", "--labels", '["c"]'))).toEqual({
    base_branch: "file",
    count: -2,
    draft: false,
    labels: ["c"],
    json: "x",
  });
});

test("an integer that a number cannot hold is never rounded, in an input or an answer", async () => {
  const ID = "1234567890123456789";
  const p = await built(
    "inputs: { id: any, count?: integer }",
    `step ask type=human_input { prompt: Which?, schema: { id: any } }
    output { given: inputs.id, answered: steps.ask.answer.id }`,
  );
  const answer = ["--answer", `ask={"id": ${ID}}`];
  for (const input of [
    ["--id", ID],
    ["--input", `{"id": ${ID}}`],
  ])
    expect(outputsOf(await p.run(...input, ...answer))).toEqual({ given: ID, answered: ID });
  expect(exits(2, await p.run("--id", "1", "--count", ID)).stderr).toContain("count must be integer");
});

test("a wrong call exits 2 with one message, and leaves no run", async () => {
  const p = await built(INPUTS, ECHO);
  const calls = {
    "base_branch is missing": [],
    "Did you mean --base-branch?": ["--base-brunch", "x"],
    "count must be number": ["--base-branch", "x", "--count", "many"],
    "--base-branch needs a value": ["--base-branch", "--quiet"],
    'no input "colour"': ["--input", '{"base_branch": "x", "colour": 1}'],
    "--input is not valid JSON": ["--input", "{"],
    "--input @absent.json cannot be read": ["--input", "@absent.json"],
    "Unexpected argument": ["main"],
    "--budget takes dollars": ["--budget", "lots"],
    "cannot be a run ID": ["--base-branch", "x", "--run-id", "../out"],
    "no run of sample": ["--resume"],
  };
  for (const [message, args] of Object.entries(calls)) {
    const { stdout, stderr } = exits(2, await p.run(...args));
    expect([stdout, stderr.trim().split("\n")]).toEqual(["", [expect.stringContaining(message)]]);
  }
  expect(p.exists(".wfc")).toBe(false);
});

test("--help tells the inputs and what the workflow needs, with none of it at hand", async () => {
  const p = await built(`${INPUTS}\nsecrets: [PASSPHRASE]`, ECHO);
  const { stdout } = exits(0, await p.run("--help"));
  for (const part of [
    /Echoes its inputs/,
    /--count <number> +How many\. Default: 3/,
    /Environment +PASSPHRASE/,
    /Programs +git/,
  ]) {
    expect(stdout).toMatch(part);
  }
});

test("each ending has its status and exit code, and stdout holds nothing else", async () => {
  const branches = `branch a {\n  if: steps.gate.answer == "verdict"\n  then: verdict\n  else: b\n}
step verdict type=fail exit_code=7 {\n  message: "No."\n  data: { why: 1 }\n}
branch b {\n  if: steps.gate.answer == "ok"\n  then: work\n  else: fail\n}\n`;
  const p = await built("", gate() + branches + cli("work", "echo noise"));
  const ending = async (code: number, ...args: string[]) =>
    JSON.parse(exits(code, await p.run("--json", ...args)).stdout);
  expect(await ending(3)).toMatchObject({ status: "halted_on_input", waiting: [{ path: "gate", prompt: "Go on?" }] });
  expect(await ending(7, "--answer", "gate=verdict")).toMatchObject({
    status: "halted_on_error",
    error: { step: "verdict", message: "No.", data: { why: 1 } },
  });
  expect(await ending(1, "--answer", "gate=other")).toMatchObject({ status: "failed", outputs: null });
  expect(await ending(0, "--answer", "gate=ok", "--run-id", "r1")).toEqual({
    run_id: "r1",
    status: "success",
    outputs: {},
  });
  expect(await p.run("--quiet", "--answer", "gate=ok")).toMatchObject({ stdout: "{}\n", stderr: "" });
  expect(await p.run()).toMatchObject({
    stdout: "",
    stderr: expect.stringMatching(/node skill.mjs --resume run_\w+ --answer gate=/),
  });
});

test("a run keeps its inputs and its workflow", async () => {
  const p = await built("inputs:\n  v: { type: string, default: a }", `${gate()}output { v: inputs.v }`);
  exits(3, await r1(p, "--v", "b"));
  for (const args of [
    ["--run-id", "r1"],
    ["--resume", "--v", "c"],
  ]) {
    expect(exits(2, await p.run(...args)).stderr).toContain("other inputs (v)");
  }
  expect(outputsOf(await p.run("--resume", "--answer", "gate=y"))).toEqual({ v: "b" });
  p.edit("skill.md", "name: sample", "name: other");
  await p.build();
  expect(exits(2, await r1(p, "--v", "b")).stderr).toContain("belongs to the workflow sample");
});

test("--resume without an ID never reaches past a run that succeeded", async () => {
  const p = await built("", log("work") + gate());
  exits(3, await r1(p));
  exits(0, await p.run("--answer", "gate=y"));
  expect(exits(2, await p.run("--resume")).stderr).toMatch(/already finished[\s\S]*--resume r1/);
  expect(p.lines("log")).toEqual(["work", "work"]);
});

test("progress counts a fan-out's items, which --verbose lists with their stderr", async () => {
  const p = await built(
    "const:\n  items: [a, b]",
    cli("work", "printf '\\033[2Jnote-%s' {{ item }} >&2", "", "each: const.items"),
  );
  expect(exits(0, await p.run()).stderr).toMatch(/^✓ work +2\/2 .*\nDone .*\n$/);
  expect(exits(0, await p.run("--verbose")).stderr).toContain("work[1]\n  note-b\n");
});
