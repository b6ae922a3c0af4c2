import { expect, test } from "vitest";
import { built, exits, outputsOf, skill } from "../support/project.js";
import { cli, gate, JOURNAL, log, r1, rebuild, waitingAt } from "../support/runs.js";

test("a gate two workflows deep is answered from a new process, and nothing before it repeats", async () => {
  const p = await built("", `step outer type=call { workflow: ./outer.md }\n${log("last")}`, {
    "outer.md": skill("", `${log("one")}step inner type=call { workflow: ./inner.md }`),
    "inner.md": skill("", log("two") + gate()),
  });
  expect(waitingAt(await r1(p, "--json"))).toEqual(["outer/inner/gate"]);
  exits(0, await p.run("--resume", "--prompt", '{"outer/inner/gate": "y"}'));
  expect(p.lines("log")).toEqual(["one", "two", "last"]);
});

test("a gate one workflow deep is asked once", async () => {
  const p = await built("", `step inner type=call { workflow: ./inner.md }\n${log("last")}`, {
    "inner.md": skill("", log("one") + gate()),
  });
  expect(waitingAt(await r1(p, "--json"))).toEqual(["inner/gate"]);
  expect(exits(0, await r1(p, "--answer", "inner/gate=y")).stderr).not.toContain("Go on?");
  expect(p.lines("log")).toEqual(["one", "last"]);
});

test("the gates of a fan-out give up their slots, wait together, and each take their own answer", async () => {
  const ask = gate("ask", "each: const.items", "concurrency: 1", "key: item", "choices: [yes, no]");
  const p = await built('const:\n  items: [a, "b=]", c]', `${log("first")}${ask}output { all: steps.ask }`);
  expect(waitingAt(await r1(p, "--json"))).toEqual(["ask[a]", "ask[b=%5D]", "ask[c]"]);
  expect(waitingAt(await r1(p, "--json", "--answer", "ask[b=%5D]=no"))).toEqual(["ask[a]", "ask[c]"]);

  const journal = p.read(JOURNAL);
  for (const wrong of ["yes", "ask=yes", "ask=retry", "ask[d]=yes", "ask[c]=maybe", "ask[b=%5D]=yes", "first=retry"]) {
    exits(2, await r1(p, "--answer", "ask[a]=no", "--answer", wrong));
  }
  expect(p.read(JOURNAL)).toBe(journal);
  const { all } = outputsOf(await r1(p, "--answer", "ask[a]=yes", "--answer", "ask[c]=yes"));
  expect(all).toEqual([{ answer: "yes" }, { answer: "no" }, { answer: "yes" }]);
});

test("a default is taken unless the gate is required; siblings go on, and what follows waits", async () => {
  const block = `parallel all { steps: [easy, hard, sibling] }\n`;
  const gates = gate("easy", "default: fine") + gate("hard", "default: fine", "required: true");
  const p = await built("", block + gates + log("sibling") + log("after"));
  expect(waitingAt(await r1(p, "--json"))).toEqual(["hard"]);
  expect(p.lines("log")).toEqual(["sibling"]);
});

test("an answer given early waits for its gate", async () => {
  const p = await built("", `${gate("first")}${gate("second")}output { said: steps.second.answer }`);
  exits(3, await r1(p, "--answer", "second=early"));
  expect(outputsOf(await r1(p, "--answer", "first=y"))).toEqual({ said: "early" });
});

test("an answer never approves a later question of the same gate", async () => {
  const p = await built("", gate("approve") + gate("last"));
  exits(3, await r1(p, "--answer", "approve=y"));
  exits(3, await r1(p, "--answer", "approve=y"));
  await rebuild(p, "Go on?", "Delete it all?");
  expect(waitingAt(await r1(p, "--json"))).toEqual(["approve"]);
  expect(waitingAt(await r1(p, "--json"))).toEqual(["approve"]);
});

test("a gate is no longer listed once the group around it has failed", async () => {
  const block = "parallel both allow_failure=true { steps: [moot, bad] }\n";
  const p = await built("", block + gate("moot") + cli("bad", "exit 1") + gate("next"));
  expect(waitingAt(await r1(p, "--json"))).toEqual(["next"]);
});

test("a form takes JSON of its type", async () => {
  const p = await built("", `${gate("form", "schema: { count: integer }")}output { count: steps.form.answer.count }`);
  expect(exits(2, await r1(p, "--answer", 'form={"count": "x"}')).stderr).toContain("count must be integer");
  expect(p.exists(".wfc")).toBe(false);
  expect(outputsOf(await r1(p, "--answer", 'form={"count": 3}'))).toEqual({ count: 3 });
});

test("choices that only a run can know are held to as well", async () => {
  const list = cli("list", "echo a; echo b", "parse=lines");
  const p = await built("", list + gate("pick", "choices: steps.list"));
  expect(exits(2, await r1(p, "--answer", "pick=c")).stderr).toContain("not one of a, b");
  exits(3, await r1(p));
  exits(2, await r1(p, "--answer", "pick=c"));
  exits(0, await r1(p, "--answer", "pick=b"));
});

test("each round of a loop asks anew", async () => {
  const p = await built(
    "",
    `loop review {\n  steps: [gate]\n  until: steps.gate.answer == "ok"\n  max: 3\n}\n${gate()}`,
  );
  expect(waitingAt(await r1(p, "--json", "--answer", "review[0]/gate=no"))).toEqual(["review[1]/gate"]);
  exits(2, await r1(p, "--answer", "review[next]/gate=ok"));
  exits(0, await r1(p, "--answer", "review[1]/gate=ok"));
});
