import { expect, test } from "vitest";
import { built, outputsOf, type Project } from "../support/project.js";
import { cli, gate, hangOnce, isAlive, log } from "../support/runs.js";

/** Runs a module that imports the script, and gives what its `body` returns. */
async function importing(p: Project, body: string) {
  const main = `async function main() { ${body} }\nconsole.log(JSON.stringify(await main()));`;
  p.write("app.mjs", `import fs from "node:fs";\nimport { run } from "./skill.mjs";\n${main}`);
  const result = await p.start("app.mjs", "--help").done;
  expect(result.stderr).toBe("");
  return outputsOf(result);
}

test("an imported script starts nothing, and run() waits, resumes and refuses like the command", async () => {
  const p = await built(
    "inputs:\n  name: string",
    `${log("work")}${gate()}output { said: "{{ inputs.name }} {{ steps.gate.answer }}" }`,
  );
  const [first, second, refusal] = await importing(
    p,
    `const first = await run({ name: "Ada" });
     const second = await run(undefined, { resume: first.run_id, answers: { gate: "agrees" } });
     return [first, second, await run({}).catch((error) => error.name)];`,
  );
  expect(first).toMatchObject({ status: "halted_on_input", waiting: [{ path: "gate" }] });
  expect(second).toEqual({ run_id: first.run_id, status: "success", outputs: { said: "Ada agrees" } });
  expect([refusal, p.lines("log")]).toEqual(["Refusal", ["work"]]);
});

test("runs in one process are apart, and one run is held only once", async () => {
  const p = await built(
    "inputs:\n  n: number",
    `${cli("work", "echo {{ inputs.n }}", "parse=json", "out: number")}output { n: steps.work }`,
  );
  const results = await importing(
    p,
    `const calls = [run({ n: 1 }), run({ n: 2 }, { runId: "a" }), run({ n: 2 }, { runId: "a" })];
     return Promise.all(calls.map((call) => call.then(({ outputs }) => outputs.n, (error) => error.message)));`,
  );
  expect(results).toEqual([1, 2, expect.stringContaining("in use")]);
});

test("a signal stops the run and its processes", async () => {
  const p = await built("", hangOnce("work"));
  const { status } = await importing(
    p,
    `const controller = new AbortController();
     setInterval(() => fs.existsSync("hung") && controller.abort(), 10).unref();
     return run({}, { signal: controller.signal });`,
  );
  expect([status, isAlive(p)]).toEqual(["canceled", false]);
});
