import { expect, test } from "vitest";
import { built, exits, outputsOf } from "../support/project.js";
import {
  awaiting,
  cli,
  gate,
  HANG_ONCE,
  hangOnce,
  interrupt,
  isAlive,
  log,
  r1,
  recordsOf,
  until,
} from "../support/runs.js";

const SERVER = cli("serve", "sleep 60 > /dev/null 2>&1 & echo $! > server");

test.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
  ["SIGHUP", 129],
] as const)("%s ends every process, runs no clean-up, and leaves a run that resumes", async (signal, code) => {
  const p = await built("", SERVER + hangOnce("work") + log("tidy", "run_on=always"));
  expect(exits(code, await interrupt(p, signal)).stderr).toContain("--resume r1");
  expect([isAlive(p), isAlive(p, "server")]).toEqual([false, false]);
  expect(recordsOf(p).at(-2)).toMatchObject({ path: "work", reason: "canceled" });
  exits(0, await r1(p));
  expect(p.lines("log")).toEqual(["work", "work", "tidy"]);
});

test("a process is asked first, and forced if it stays, even outside its process group", async () => {
  const stubborn = `setsid sh -c 'trap "" TERM; echo $$ > stubborn; exec sleep 60' > /dev/null 2>&1 &`;
  const polite = "trap 'echo asked >> log; exit' TERM";
  const p = await built("", cli("work", `(${stubborn}); ${polite}; ${awaiting("test -s stubborn")}; ${HANG_ONCE}`));
  exits(143, await interrupt(p, "SIGTERM"));
  expect([p.lines("log"), isAlive(p, "stubborn")]).toEqual([["asked"], false]);
});

test("a timeout ends the grandchildren", async () => {
  const p = await built("", hangOnce("work", "timeout=1s"));
  expect(exits(1, await r1(p)).stderr).toContain("Timed out after 1 s");
  expect(isAlive(p)).toBe(false);
});

test("a background process outlives a wait and a refusal, but not a failed run", async () => {
  const p = await built("", SERVER + gate() + cli("bad", "exit 1"));
  exits(3, await r1(p));
  exits(2, await r1(p, "--answer", "nothing=y"));
  expect(isAlive(p, "server")).toBe(true);
  exits(1, await r1(p, "--answer", "gate=y"));
  expect(isAlive(p, "server")).toBe(false);
});

test("a command has a closed stdin, and is not held up by a background process that shares its output", async () => {
  const p = await built(
    "",
    `${cli("work", "cat; sleep 60 & echo $! > server; echo done")}output { said: steps.work.stdout }`,
  );
  expect(outputsOf(await r1(p))).toEqual({ said: "done\n" });
  process.kill(Number(p.read("server")));
});

test("a signal cuts a retry's delay short, and the resume goes on with the next attempt", async () => {
  const p = await built("", cli("bad", "echo bad >> log; exit 1", "retry=1 retry_delay=2s"));
  const child = p.start("skill.mjs", "--run-id", "r1");
  await until(() => p.exists("log") && recordsOf(p).some(({ status }) => status === "retrying"));
  child.kill("SIGINT");
  exits(130, await child.done);
  exits(1, await r1(p));
  expect(p.lines("log")).toEqual(["bad", "bad"]);
});

test("a signal during the clean-up leaves the rest of it to the resume", async () => {
  const p = await built("", log("work") + log("first", "run_on=always") + hangOnce("second", "run_on=always"));
  exits(143, await interrupt(p, "SIGTERM"));
  exits(0, await r1(p));
  expect(p.lines("log")).toEqual(["work", "first", "second", "second"]);
});

const looping = (id: string, body: string) => `step ${id} type=transform {\n  expr: "(() => { ${body} })()"\n}\n`;

test("SIGTERM ends a transform that loops for ever", async () => {
  const p = await built("", log("before") + looping("spin", "while (Date.now() > 0); return 1"));
  const child = p.start("skill.mjs", "--run-id", "r1");
  await until(() => p.exists("log") && recordsOf(p).some(({ type }) => type === "finish"));
  child.kill("SIGTERM");
  expect(exits(143, await child.done).stderr).toContain("--resume r1");
});

test("a transform that loops for long gives its result, or its error", async () => {
  const wait = "const end = Date.now() + 1100; while (Date.now() < end);";
  const p = await built(
    "",
    looping("a", `${wait} return [7]`) +
      cli("b", "echo {{ steps.a }} > log") +
      looping("c", `${wait} return JSON.parse('oops')`),
  );
  expect(exits(1, await r1(p)).stderr).toMatch(/The expression threw: .*not valid JSON/);
  expect(p.lines("log")).toEqual(["[7]"]);
});
