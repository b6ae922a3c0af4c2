import { describe, expect, test } from "vitest";
import { built, exits, outputsOf, skill } from "../support/project.js";
import {
  cli,
  gate,
  HANG_ONCE,
  hangOnce,
  interrupt,
  isAlive,
  JOURNAL,
  log,
  r1,
  rebuild,
  recordsOf,
  waitingAt,
} from "../support/runs.js";

describe("a finished step", () => {
  test("never runs again, and a run that succeeded only prints its outputs", async () => {
    const p = await built(
      "",
      `${cli("pay", "echo pay >> log; echo $$", "cache=false")}${gate()}output { id: steps.pay.stdout }`,
    );
    exits(3, await r1(p));
    const outputs = outputsOf(await r1(p, "--answer", "gate=y"));
    const journal = p.read(JOURNAL);
    expect(outputsOf(await p.run("--resume", "r1"))).toEqual(outputs);
    expect([p.lines("log"), p.read(JOURNAL)]).toEqual([["pay"], journal]);
  });

  test("runs again with a notice once edited, and so do the steps whose inputs that changes", async () => {
    const p = await built(
      "",
      cli("pick", "printf old") + cli("use", "echo {{ steps.pick.stdout }} >> log") + log("other") + gate(),
    );
    exits(3, await r1(p));
    await rebuild(p, "printf old", "printf new");
    expect(exits(3, await r1(p)).stderr).toMatch(/pick runs again[\s\S]*use runs again/);
    expect(p.lines("log")).toEqual(["old", "other", "new"]);
  });

  test("with cache=false, once edited, is refused until --keep or --rerun, which may name its fan-out", async () => {
    const pay = cli("pay", "echo v1-{{ item }} >> log", "cache=false", "each: const.items", "concurrency: 1");
    const p = await built("const:\n  items: [a, b]", pay + gate());
    exits(3, await r1(p));
    await rebuild(p, "v1", "v2");
    const journal = p.read(JOURNAL);
    expect(exits(2, await r1(p)).stderr).toContain("--rerun 'pay[0]'");
    expect(p.read(JOURNAL)).toBe(journal);
    exits(3, await r1(p, "--keep", "pay", "--rerun", "pay[1]"));
    exits(3, await r1(p));
    expect(p.lines("log")).toEqual(["v1-a", "v1-b", "v2-b"]);
  });

  test("with cache=false is refused when only its inputs have changed", async () => {
    const p = await built(
      "",
      cli("price", "printf 5") + cli("pay", "echo {{ steps.price.stdout }} >> log", "cache=false") + gate(),
    );
    exits(3, await r1(p));
    await rebuild(p, "printf 5", "printf 6");
    expect(exits(2, await r1(p)).stderr).toContain("--keep pay");
    exits(3, await r1(p, "--rerun", "pay"));
    expect(p.lines("log")).toEqual(["5", "6"]);
  });

  test("named by --rerun runs again even if the run waits before it comes there", async () => {
    const p = await built("", gate() + log("after"));
    exits(0, await r1(p, "--answer", "gate=y"));
    expect(exits(2, await r1(p, "--rerun", "aftre")).stderr).toContain("Did you mean after?");
    exits(3, await r1(p, "--rerun", "gate", "--rerun", "after"));
    exits(0, await r1(p, "--answer", "gate=n"));
    expect(p.lines("log")).toEqual(["after", "after"]);
  });

  test("runs again when it is edited deep inside finished groups", async () => {
    const child = skill(
      "",
      `loop fix {\n  steps: [same, edited]\n  until: index == 1\n  max: 2\n}\n${log("same")}${log("edited")}`,
    );
    const p = await built("", `step sub type=call { workflow: ./child.md }\n${gate()}`, { "child.md": child });
    exits(3, await r1(p));
    p.edit("child.md", "echo edited", "echo new");
    await p.build();
    exits(3, await r1(p));
    expect(p.lines("log")).toEqual(["same", "edited", "same", "edited", "new", "new"]);
  });

  test("keeps what file() gave it, until --rerun", async () => {
    const p = await built(
      "inputs:\n  name: { type: string, default: note }",
      cli("show", "echo {{ file(inputs.name) }} >> log") + gate(),
      { note: "old" },
    );
    exits(3, await r1(p));
    p.write("note", "new");
    exits(3, await r1(p));
    exits(3, await r1(p, "--rerun", "show"));
    expect(p.lines("log")).toEqual(["old", "new"]);
  });

  test("is taken over by --reuse-from, unless it is edited, has cache=false, or is a gate", async () => {
    const p = await built("", log("same") + log("edited") + log("pay", "cache=false") + gate());
    exits(0, await r1(p, "--answer", "gate=y"));
    await rebuild(p, "echo edited", "echo new");
    exits(2, await p.run("--reuse-from", "nothing"));
    expect(exits(3, await p.run("--reuse-from", "r1")).stderr).toMatch(/same +reused/);
    expect(p.lines("log").slice(3)).toEqual(["new", "pay"]);
  });
});

describe("a failed step", () => {
  test("stays failed if the run went on", async () => {
    const guarded = cli("try", "echo try >> log; test -e mended", "", "fallback: rescue", "next: gate");
    const tolerated = cli("probe", "echo probe >> log; test -e mended", "allow_failure=true");
    const p = await built("", `${tolerated}${guarded}${log("rescue")}${gate()}output { code: steps.probe.exit_code }`);
    exits(3, await r1(p));
    p.write("mended", "");
    expect(outputsOf(await r1(p, "--answer", "gate=y"))).toEqual({ code: 1 });
    expect(p.lines("log")).toEqual(["probe", "try", "rescue"]);
  });

  test("that stopped the run gets fresh attempts, and its edit counts", async () => {
    const p = await built("", log("first") + cli("bad", "echo bad >> log; exit 1", "retry=1"));
    exits(1, await r1(p));
    exits(1, await r1(p));
    await rebuild(p, "echo bad >> log; exit 1", "echo good >> log");
    expect(exits(0, await r1(p)).stderr).toContain("bad runs again: its definition or inputs have changed");
    expect(p.lines("log")).toEqual(["first", "bad", "bad", "bad", "bad", "good"]);
    const reasons = recordsOf(p).flatMap(({ path, reason }) => (path === "bad" && reason) || []);
    expect(reasons.slice(-3)).toEqual(["verification_failed", "verification_failed", "success"]);
  });

  test("is followed by the run_on steps at every ending, and set-up by `rerun: always` at every resume", async () => {
    const endings = ["failure", "success", "always"].map((on) => log(on, `run_on=${on}`)).join("");
    const p = await built("", log("setup", "rerun=always") + gate() + cli("work", "test -e mended") + endings);
    exits(3, await r1(p));
    exits(1, await r1(p, "--answer", "gate=y"));
    p.write("mended", "");
    exits(0, await r1(p));
    expect(p.lines("log").join(" ")).toBe("setup setup failure always setup success always");
  });

  test("is not tried again by answering the gates of its clean-up", async () => {
    const endings = gate("sure", "run_on: failure") + gate("really", "run_on: failure") + log("undo", "run_on=failure");
    const p = await built("", cli("deploy", "echo deploy >> log; exit 1") + endings);
    expect(waitingAt(await r1(p, "--json"))).toEqual(["sure"]);
    expect(waitingAt(await r1(p, "--json", "--answer", "sure=y"))).toEqual(["really"]);
    exits(1, await r1(p, "--answer", "really=y"));
    expect(p.lines("log")).toEqual(["deploy", "undo"]);
  });

  test("in a called workflow that is retried has its set-up again after the clean-up", async () => {
    const steps = log("setup", "rerun=always") + log("once") + cli("work", "test -e second || ! touch second");
    const child = skill("", steps + log("tidy", "run_on=always"));
    const p = await built("", "step sub type=call retry=1 { workflow: ./child.md }", { "child.md": child });
    exits(0, await r1(p));
    expect(p.lines("log")).toEqual(["setup", "once", "tidy", "setup", "tidy"]);
  });
});

describe("an interrupted step", () => {
  test("is never counted as done, wherever the kill comes in ten steps", async () => {
    const ids = Array.from({ length: 10 }, (_, index) => `s${index}`);
    const killer = (id: string) => cli(id, `echo ${id} >> log; test -e ${id} || { touch ${id}; kill -9 $PPID; }`);
    const p = await built("", ids.map(killer).join(""));
    for (const _ of ids) expect((await r1(p)).signal).toBe("SIGKILL");
    exits(0, await r1(p));
    expect(p.lines("log")).toEqual(ids.flatMap((id) => [id, id]));
    const reasons = recordsOf(p).flatMap(({ type, reason }) => (type === "finish" ? reason : []));
    expect(reasons).toEqual(ids.flatMap(() => ["crashed", "success"]));
  });

  test("with cache=false has its processes killed, and waits for a decision that can be its result", async () => {
    const p = await built("", `${log("first")}${hangOnce("pay", "cache=false")}output { said: steps.pay.stdout }`);
    await interrupt(p);
    expect(waitingAt(await r1(p, "--json"))).toEqual(["pay"]);
    expect(isAlive(p)).toBe(false);
    const journal = p.read(JOURNAL);
    for (const answer of ["pay=maybe", 'pay={"stdout":', "first=retry"]) exits(2, await r1(p, "--answer", answer));
    expect(p.read(JOURNAL)).toBe(journal);
    const result = { stdout: "paid", stderr: "", exit_code: 0 };
    expect(outputsOf(await r1(p, "--answer", `pay=${JSON.stringify(result)}`))).toEqual({ said: "paid" });
    expect(p.lines("log")).toEqual(["first", "pay"]);
  });

  test("is not given a result of the wrong shape", async () => {
    const p = await built("", hangOnce("pay", "cache=false parse=json", "out: { id: number }"));
    await interrupt(p);
    const journal = p.read(JOURNAL);
    expect(exits(2, await r1(p, "--answer", 'pay={"id":"x"}')).stderr).toContain("id must be number");
    expect(p.read(JOURNAL)).toBe(journal);
  });

  test("takes its fallback when marked as failed, even if it would have been retried", async () => {
    const p = await built("", hangOnce("work", "", "fallback: rescue", "next: end") + log("rescue"));
    await interrupt(p);
    exits(0, await r1(p, "--answer", "work=fail"));
    expect(p.lines("log")).toEqual(["work", "rescue"]);
  });

  test("is finished if its done_if passes, also after an edit", async () => {
    const pay = hangOnce("pay", "cache=false", 'done_if: "grep pay log"');
    const p = await built("", `${pay}${gate()}output { said: steps.pay.stdout }`);
    await interrupt(p);
    await rebuild(p, "echo pay", "echo  pay");
    expect(waitingAt(await r1(p, "--json"))).toEqual(["gate"]);
    expect(outputsOf(await r1(p, "--answer", "gate=y"))).toEqual({ said: "pay\n" });
    expect(p.lines("log")).toEqual(["pay"]);
  });

  test("is asked about if its done_if passes without giving the result that is read", async () => {
    const pay = hangOnce("pay", "parse=json", "out: { id: number }", 'done_if: "true"');
    const p = await built("", `${pay}output { id: steps.pay.id }`);
    await interrupt(p);
    expect(exits(3, await r1(p)).stderr).toContain("does not print the result");
    expect(outputsOf(await r1(p, "--answer", 'pay={"id":7}'))).toEqual({ id: 7 });
  });

  test("includes one with cache=false that timed out, which is not retried unasked", async () => {
    const p = await built("", cli("pay", "test -e quick || sleep 60", "cache=false timeout=1s retry=2"));
    expect(JSON.parse(exits(1, await r1(p, "--json")).stdout).error).toMatchObject({ step: "pay", reason: "timeout" });
    expect(waitingAt(await r1(p, "--json"))).toEqual(["pay"]);
    expect(recordsOf(p).filter(({ type }) => type === "start")).toHaveLength(1);
    p.write("quick", "");
    exits(0, await r1(p, "--answer", "pay=retry"));
  });

  test("that timed out is asked for its done_if before a retry", async () => {
    const p = await built(
      "",
      cli("pay", `echo pay >> log; ${HANG_ONCE}`, "timeout=1s retry=1", 'done_if: "test -s log"'),
    );
    exits(0, await r1(p));
    expect(p.lines("log")).toEqual(["pay"]);
  });
});
