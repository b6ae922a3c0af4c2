// Each of the mock's answers uses 120 tokens.
import { expect, test } from "vitest";
import { OPENAI, serveModel } from "../support/model-server.js";
import { built, exits, outputsOf } from "../support/project.js";
import { gate, log, r1, rebuild } from "../support/runs.js";

const ask = (header = "", ...more: string[]) =>
  `step ask type=llm ${header} {\n  prompt: "Hi"\n  schema: { n: number }\n${more.map((line) => `  ${line}\n`).join("")}}\n`;

test("a budget counts failed attempts, survives a resume, spares the clean-up, and can be raised", async () => {
  const p = await built(
    `${OPENAI}\nbudget: { max_tokens: 200 }`,
    ask("retry=9 allow_failure=true") + log("tidy", "run_on=failure"),
  );
  const requests = await serveModel(p, (_, count) => ({ n: count < 3 ? "no number" : 1 }));
  for (const _ of ["start", "resume"]) {
    expect(JSON.parse(exits(1, await r1(p, "--json")).stdout).error.reason).toBe("budget_exceeded");
  }
  expect([requests.length, p.lines("log")]).toEqual([2, ["tidy", "tidy"]]);
  await rebuild(p, "max_tokens: 200", "max_tokens: 900");
  expect(exits(0, await r1(p)).stderr).toContain("360 tokens");
});

test("a loop's budget covers all its rounds, and the run may go on after it", async () => {
  const loop =
    "loop fix allow_failure=true {\n  steps: [ask]\n  until: index == 8\n  max: 9\n  budget: { max_tokens: 200 }\n}\n";
  const p = await built(OPENAI, `${loop}${ask()}${gate()}output { ask: steps.ask.status }`);
  const requests = await serveModel(p, () => ({ n: 1 }));
  exits(3, await r1(p));
  expect(outputsOf(await r1(p, "--answer", "gate=y"))).toEqual({ ask: "failed" });
  expect(requests).toHaveLength(2);
});

test("dollars need a price, and --budget holds for later processes too", async () => {
  const p = await built(
    "llm: { provider: openai, model: home-made }\nconst:\n  items: [1, 2, 3]",
    gate() + ask("", "each: const.items", "concurrency: 1"),
  );
  const requests = await serveModel(p, () => ({ n: 1 }));
  expect(exits(2, await r1(p, "--budget", "1")).stderr).toMatch(
    /The price of home-made is not known.*\n.*drop the limit/,
  );
  await rebuild(p, "home-made", "home-made, price: { input: 10000, output: 0 }");
  exits(3, await r1(p, "--budget", "1.50"));
  expect(exits(1, await r1(p, "--answer", "gate=y")).stderr).toContain("$2.00 of $1.50");
  exits(0, await r1(p, "--budget", "5"));
  expect(requests).toHaveLength(3);
});

test("a group's retry waits for as long as a provider asked its step to", async () => {
  const p = await built(OPENAI, `parallel all retry=1 { steps: [ask] }\n${ask()}`);
  const times: number[] = [];
  await serveModel(p, (_, count) => {
    times.push(Date.now());
    return count === 1 ? { $status: 429, headers: { "retry-after": "1" } } : { n: 1 };
  });
  exits(0, await r1(p));
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(1000);
});

test("--budget counts what was spent by model steps that an edit has since removed", async () => {
  const model = "llm: { provider: openai, model: home-made, price: { input: 10000, output: 10000 } }";
  const p = await built(model, ask() + gate() + log("last"));
  await serveModel(p, () => ({ n: 1 }));
  exits(3, await r1(p));
  await rebuild(p, ask(), "");
  expect(exits(1, await r1(p, "--answer", "gate=y", "--budget", "1")).stderr).toContain("$1.20 of $1.00 spent");
  expect(p.lines("log")).toEqual([]);
  exits(0, await r1(p, "--budget", "2"));
});
