import fs from "node:fs";
import { expect, test } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { built, exits, outputsOf, Project } from "../support/project.js";
import { cli, everythingIn, gate, hangOnce, JOURNAL, log, r1, rebuild, recordsOf, until } from "../support/runs.js";
import { failedRelease, MARKUP } from "./workflows.js";

const inspect = async (p: Project, ...args: string[]) => outputsOf(await p.wfc("inspect-run", "r1", ...args));
const table = async (p: Project, ...args: string[]) =>
  exits(0, await p.wfc("inspect-run", "r1", "--format", "table", ...args)).stdout;
const statuses = ({ steps }) => Object.fromEntries(steps.map(({ id, status }) => [id, status]));

function recorded(name: string): Project {
  const p = new Project();
  fs.cpSync(inPackage("test", "fixtures", "journals", name, "run"), p.at(".wfc/runs/r1"), { recursive: true });
  return p;
}

test("a failed run is explained from its folder alone, which stays as it was", async () => {
  const p = await failedRelease(MARKUP);
  for (const file of ["skill.md", "skill.mjs"]) fs.rmSync(p.at(file));
  const before = everythingIn(p, ".wfc");

  const text = await table(p);
  expect(text).toMatch(/✓ draft +llm +success .* 2 +240 tokens, \$0\.000054\n/);
  expect(text).toMatch(/✗ publish +shell +failed .*already exists on origin\n· announce +shell +not run\n/);
  expect(text).toContain("Continue with:\n  node skill.mjs --resume r1");
  expect(await table(p, "--step", "publish")).toMatch(/Command\n {2}sh publish.sh[\s\S]*Error[\s\S]*v2\.4\.0/);
  expect(await inspect(p, "--step", "draft")).toMatchObject({
    status: "success",
    attempts: 2,
    inputs: { prompt: expect.stringContaining("for v2.4.0") },
    outputs: { title: MARKUP },
    error: null,
    finished_at: expect.stringMatching(/Z$/),
    usage: { input_tokens: 100 },
    total_usage: { input_tokens: 200, output_tokens: 40 },
    earlier_attempts: [{ status: "failed", outputs: '{"title":7}', error: { reason: "verification_failed" } }],
  });

  exits(0, await p.wfc("inspect-run", "-o", "run.html"));
  expect(p.read("run.html").match(/<\/script>|<img|<!--/g)).toEqual(["</script>", "</script>"]);
  expect(fs.statSync(p.at("run.html")).mode & 0o077).toBe(0);
  expect(everythingIn(p, ".wfc")).toBe(before);
});

test("a run is followed while it runs, after a crash, while it waits, and to its end", async () => {
  const p = await built("", log("first") + hangOnce("pay", "cache=false") + gate("approve") + log("last"));
  const child = p.start("skill.mjs", "--run-id", "r1");
  await until(() => p.exists("hung"));
  const running = await inspect(p);
  expect(running).toMatchObject({ status: "running", resume: null });
  expect(statuses(running)).toEqual({ first: "success", pay: "running", approve: "not_run", last: "not_run" });

  child.kill("SIGKILL");
  await child.done;
  const crashed = await inspect(p);
  expect(crashed).toMatchObject({ status: "interrupted", resume: "node skill.mjs --resume r1" });
  expect(crashed.steps[1]).toMatchObject({ status: "interrupted", duration_ms: null });

  exits(3, await r1(p));
  expect(statuses(await inspect(p)).pay).toBe("waiting");
  exits(3, await r1(p, "--answer", "pay=retry"));
  expect(await table(p)).toMatch(/\? approve +gate +waiting[\s\S]*--answer approve=<answer>/);

  exits(0, await r1(p, "--answer", "approve=yes"));
  const { processes, steps, resume } = await inspect(p);
  expect(processes.map(({ status }) => status)).toEqual([
    "interrupted",
    "halted_on_input",
    "halted_on_input",
    "success",
  ]);
  expect(steps[1].earlier_attempts).toMatchObject([{ status: "interrupted", reason: "crashed", finished_at: null }]);
  expect([steps[2].attempts, resume]).toEqual([1, null]);
  expect(recordsOf(p).filter(({ outline }) => outline)).toHaveLength(1);
});

test("an edited workflow shows its new steps, and those that it has lost", async () => {
  const p = await built("", log("old") + cli("work", "false"));
  exits(1, await r1(p, "--runs-dir", "my runs"));
  await rebuild(p, "step old", "step new");
  exits(1, await r1(p, "--runs-dir", "my runs"));
  const run = await inspect(p, "--runs-dir", "my runs");
  expect(statuses(run)).toEqual({ new: "success", work: "failed", old: "success" });
  expect(run.resume).toBe("node skill.mjs --runs-dir 'my runs' --resume r1");
});

test("groups hold their steps, with or without an outline", async () => {
  const old = recorded("v1-waiting");
  const parents = ({ steps }) => Object.fromEntries(steps.map(({ id, parent }) => [id, parent]));
  const derived = await inspect(old);
  expect(parents(derived)).toMatchObject({
    left: "both",
    right: "both",
    "polish[1]/round": "polish[1]",
    "ship[us%5D]/confirm": "ship[us%5D]",
    ship: null,
  });
  expect(statuses(derived)).toMatchObject({ right: "skipped", ship: "waiting", "polish[1]": "success" });
  expect(derived.steps[0].outputs.stdout).toBe("<secret PASSPHRASE>");
  expect(derived.steps[1].outputs.stdout).toHaveLength(18893);

  fs.cpSync(inPackage("test", "fixtures", "journals", "v1-waiting"), old.dir, { recursive: true });
  Object.assign(old.env, { PASSPHRASE: "a newer passphrase", OPENAI_API_KEY: "sk-never-used-0123" });
  await old.build();
  exits(3, await r1(old));
  const outlined = await inspect(old);
  expect(parents(outlined)).toEqual({ ...parents(derived), last: null });
  expect(JSON.stringify(outlined)).not.toContain("a newer passphrase");
});

test.each(fs.readdirSync(inPackage("test", "fixtures", "journals")))("%s opens in every format", async (name) => {
  const p = recorded(name);
  const { path } = recordsOf(p).findLast(({ type }) => type === "start");
  for (const format of ["table", "json", "html"])
    expect(exits(0, await p.wfc("inspect-run", "--format", format)).stdout).toContain(path);
});

test("a recorded outline gives the steps that the run has not come to", async () => {
  const run = await inspect(recorded("v1-outlined"));
  expect(statuses(run)).toMatchObject({ two: "success", ask: "waiting", decide: "not_run", last: "not_run" });
  expect(run.resume).toBe("node skill.mjs --resume r1");
});

test("a TypeScript flow's run has the steps that it made", async () => {
  const source = `import { flow } from "@relayflows/surface";
export default flow("f", async (f) => { await f.run("echo one"); await f.run("exit 3"); f.done("success"); });`;
  const p = new Project({ "a.flow.ts": source });
  await p.build("a.flow.ts");
  exits(1, await r1(p, "--input", "{}"));
  expect((await inspect(p)).steps).toMatchObject([{ inputs: { command: "echo one" } }, { status: "failed" }]);
});

test("damage hides only what it has to, and a step's text cannot steer the terminal", async () => {
  const p = await built("", cli("big", "seq 9000") + cli("loud", "printf '\\033]0;x\\007\\033[2J'; false"));
  exits(1, await r1(p));
  expect((await table(p)) + (await table(p, "--step", "loud"))).not.toContain("\x1b");
  fs.rmSync(p.at(".wfc/runs/r1/values"), { recursive: true });
  expect((await inspect(p, "--step", "big")).outputs).toContain("is damaged");

  p.edit(JOURNAL, '"path":"loud"', '"path":"lout"');
  const { stdout, stderr } = exits(1, await p.wfc("inspect-run", "r1"));
  expect(stderr).toMatch(/damaged at line \d+/);
  expect(JSON.parse(stdout)).toMatchObject({
    status: "damaged",
    steps: [{ status: "success" }, { status: "not_run" }],
  });
  p.write(JOURNAL, "");
  expect(await table(p)).toContain("No step has started.");
});

test("a wrong call names what was meant", async () => {
  const p = recorded("v1-waiting");
  const refusal = async (...args: string[]) => exits(2, await p.wfc("inspect-run", ...args)).stderr;
  expect(await refusal("r2")).toContain("Did you mean r1?");
  expect(await refusal("../runs/r1")).toContain("cannot be a run ID");
  expect(await refusal("--runs-dir", "none")).toContain("There are no runs in none.");
  expect(await refusal("--step", "cuont")).toContain("Did you mean count?");
  expect(await refusal("--step", "confirm")).toContain("ship[eu]/confirm, ship[us%5D]/confirm");
  expect(await refusal("-o", JOURNAL)).toContain("part of the run");
});
