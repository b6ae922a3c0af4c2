import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { built, exits, outputsOf, skill } from "../support/project.js";
import {
  awaiting,
  awaitingResultOf,
  cli,
  gate,
  HANG_ONCE,
  hangOnce,
  interrupt,
  isAlive,
  log,
  r1,
  rebuild,
} from "../support/runs.js";

test("twenty branches that finish out of order keep their order, with and without a kill half-way", async () => {
  const ids = Array.from({ length: 20 }, (_, index) => `b${index}`);
  const finishing = ids.map((_, index) => ids[(index * 7) % 20]);
  const branch = (id: string) => {
    const turn = finishing.indexOf(id);
    const wait = turn === 0 ? "true" : awaitingResultOf(finishing[turn - 1]);
    return cli(id, `${wait}; ${turn === 10 ? HANG_ONCE : "true"}; echo ${id} | tee -a log`, "parse=text");
  };
  const p = await built(
    "",
    `parallel all { steps: [${ids}] }\n${ids.map(branch).join("")}output { all: steps.all.results }`,
  );
  await interrupt(p);
  expect(outputsOf(await r1(p))).toEqual({ all: ids });
  expect(p.lines("log")).toEqual(finishing);

  // With `hung` there, nothing hangs, so this is a straight run.
  rmSync(p.at(".wfc"), { recursive: true });
  expect(outputsOf(await r1(p))).toEqual({ all: ids });
  expect(p.lines("log")).toEqual([...finishing, ...finishing]);
});

test("after a failure, a resume finishes the items that had begun and starts no others", async () => {
  const command = `echo {{ item }} >> log; case {{ item }} in
      bad) ${awaiting("grep -q slow log")}; exit 1;;
      slow) ${awaitingResultOf("work[bad]", "failed")}; ${HANG_ONCE};;
    esac`;
  const work = cli(
    "work",
    command,
    "",
    "each: const.items",
    "key: item",
    "concurrency: 2",
    "fallback: rescue",
    "next: end",
  );
  const p = await built("const:\n  items: [quick, bad, easy, slow, never]", work + log("rescue"));
  await interrupt(p);
  exits(0, await r1(p));
  expect(p.lines("log").sort()).toEqual(["bad", "easy", "quick", "rescue", "slow", "slow"]);
});

test("a failure that an edit has mended no longer holds the other steps back", async () => {
  const block = "parallel all allow_failure=true concurrency=2 { steps: [bad, slow, later] }\n";
  const slow = cli("slow", `${awaitingResultOf("bad", "failed")}; ${HANG_ONCE}`);
  const p = await built("", block + cli("bad", "exit 1") + slow + log("later"));
  await interrupt(p);
  await rebuild(p, "exit 1", "exit 0");
  exits(0, await r1(p));
  expect(p.lines("log")).toEqual(["later"]);
});

test("a group that stays failed repeats nothing, not even its set-up", async () => {
  const loop = "loop fix allow_failure=true {\n  steps: [setup, bad]\n  until: index == 0\n  max: 1\n}\n";
  const steps = log("setup", "rerun=always") + cli("bad", "echo bad >> log; exit 1");
  const p = await built("", `${loop}${steps}${gate()}output { bad: steps.bad.status }`);
  exits(3, await r1(p));
  expect(outputsOf(await r1(p, "--answer", "gate=y"))).toEqual({ bad: "failed" });
  expect(p.lines("log")).toEqual(["setup", "bad"]);
});

test("a called workflow that times out has its processes ended and its clean-up run, once", async () => {
  const child = skill("", hangOnce("stuck") + log("tidy", "run_on=failure"));
  const call = "step sub type=call timeout=1500 allow_failure=true { workflow: ./child.md }\n";
  const p = await built("", `${call}${gate()}output { error: steps.sub.error }`, { "child.md": child });
  exits(3, await r1(p));
  expect(isAlive(p)).toBe(false);
  expect(outputsOf(await r1(p, "--answer", "gate=y")).error.name).toBe("TimeoutError");
  expect(p.lines("log")).toEqual(["stuck", "tidy"]);
});
