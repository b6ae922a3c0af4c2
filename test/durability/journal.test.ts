import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { expect, test } from "vitest";
import { built, exits, outputsOf, type Project } from "../support/project.js";
import { awaiting, cli, gate, JOURNAL, log, r1, rebuild, until } from "../support/runs.js";

/** Runs `r1` where no file may grow beyond `blocks` of 512 bytes, as on a disk that fills up. */
function withFileLimit(p: Project, blocks: number) {
  const command = `ulimit -f ${blocks}; exec node skill.mjs --run-id r1 --json`;
  const { status, signal, stdout, stderr } = spawnSync("/bin/sh", ["-c", command], {
    cwd: p.dir,
    env: p.env,
    encoding: "utf8",
  });
  return { code: status, signal, stdout, stderr };
}

test("a run is private, ignored by git, and can be moved", async () => {
  const p = await built("", cli("where", "echo {{ run.dir }} >> log", "cache=false") + gate());
  p.write(".gitignore", "log\n");
  p.commit("Start");
  exits(3, await r1(p));
  for (const name of [".wfc/runs/r1", JOURNAL]) expect(fs.statSync(p.at(name)).mode & 0o077).toBe(0);
  expect(p.git("status", "--porcelain")).toBe("");

  fs.renameSync(p.at(".wfc/runs"), p.at("restored"));
  fs.rmSync(p.at("restored/r1/.gitignore"));
  exits(0, await r1(p, "--runs-dir", "restored", "--answer", "gate=y"));
  expect([p.lines("log").length, p.git("status", "--porcelain")]).toEqual([1, ""]);
});

test("a torn last line is dropped, and other damage is refused with its line", async () => {
  const p = await built("", log("first") + log("second") + gate());
  exits(3, await r1(p));
  const lines = p.lines(JOURNAL);
  const damages = [lines.with(2, "not json"), lines.with(2, lines[2].replace("first", "frist")), lines.toSpliced(2, 1)];
  for (const damaged of damages) {
    p.write(JOURNAL, `${damaged.join("\n")}\n`);
    expect(exits(2, await r1(p)).stderr).toContain("damaged at line 3");
    expect(p.lines(JOURNAL)).toEqual(damaged);
  }
  p.write(JOURNAL, lines.join("\n").replace('"version":1', '"version":99'));
  expect(exits(2, await r1(p)).stderr).toContain("newer wfc");

  for (const torn of [lines.join("\n"), lines.join("\n").slice(0, -30), `${lines.join("\n")}\n\0\0\0`]) {
    p.write(JOURNAL, torn);
    exits(0, await r1(p, "--answer", "gate=y"));
    exits(0, await r1(p));
  }
  expect(p.lines("log")).toEqual(["first", "second"]);
});

test("a run that lost its first line is not resumed with default inputs", async () => {
  const p = await built("inputs:\n  target: { type: string, default: production }", log("deploy"));
  p.write(JOURNAL, '{"type":"run","ver');
  expect(exits(2, await p.run("--resume", "r1")).stderr).toContain("before its inputs were recorded");
  exits(0, await r1(p, "--target", "staging"));
});

test("one process holds a run, and no other may touch it", async () => {
  const p = await built("", cli("slow", `echo slow >> log; ${awaiting("test -e go")}`));
  const holder = p.start("skill.mjs", "--run-id", "r1");
  await until(() => p.exists("log"));
  expect(exits(2, await r1(p)).stderr).toContain(`in use by process ${holder.pid}`);
  p.write("go", "");
  exits(0, await holder.done);
  expect(p.lines("log")).toEqual(["slow"]);
});

test("of two resumes at the same moment only one goes on, twenty times over", async () => {
  const p = await built("", gate() + log("pay"));
  exits(3, await r1(p));
  const waiting = p.read(JOURNAL);
  for (let round = 1; round <= 20; round++) {
    p.write(JOURNAL, waiting);
    const results = await Promise.all([1, 2].map(() => p.run("--resume", "r1", "--answer", "gate=y")));
    expect(results.filter(({ stderr }) => /in use|already finished/.test(stderr))).toHaveLength(1);
    expect(p.lines("log")).toHaveLength(round);
  }
  exits(0, await r1(p));
});

test("a full disk fails the step, starts nothing unrecorded, and leaves a run that resumes", async () => {
  const ids = Array.from({ length: 8 }, (_, index) => `s${index}`);
  const p = await built("", ids.map((id) => log(id, "", `done_if: "grep -x ${id} log"`)).join(""));
  expect(exits(2, withFileLimit(p, 0)).stderr).toContain("Cannot keep a journal");
  for (const blocks of [1, 2, 3, 4]) {
    const { error } = JSON.parse(exits(1, withFileLimit(p, blocks)).stdout);
    expect(error).toMatchObject({ name: "JournalError", step: expect.stringMatching(/^s\d$/) });
  }
  exits(0, await r1(p));
  expect(p.lines("log")).toEqual(ids);
});

test("a runs folder that cannot be used is refused before any step", async () => {
  const p = await built("", log("only"), { file: "", "notes/r1/mine.txt": "" });
  expect(exits(2, await r1(p, "--runs-dir", "file")).stderr).toContain("Cannot keep a journal");
  expect(exits(2, await p.run("--resume", "--runs-dir", "file")).stderr).toContain("no run");
  expect(exits(2, await r1(p, "--runs-dir", "notes")).stderr).toContain("is not a run");
  expect(p.exists("log")).toBe(false);
});

test("large values live beside the journal, and come back byte for byte", async () => {
  const content = '😀 "⟦blob:0⟧" ⟦run⟧ ⟦⟧ \\ \r\n'.repeat(150_000);
  const steps = cli("read", "cat in") + gate() + cli("write", "printf %s {{ steps.read.stdout }} > out");
  const p = await built("", `${steps}output { length: steps.read.stdout.length }`, { in: content });
  expect(JSON.parse(exits(1, withFileLimit(p, 100)).stdout).error).toMatchObject({
    name: "JournalError",
    step: "read",
  });
  exits(3, await r1(p));
  expect(fs.statSync(p.at(JOURNAL)).size).toBeLessThan(10_000);

  const [name] = fs.readdirSync(p.at(".wfc/runs/r1/values"));
  const [blob, intact] = [`.wfc/runs/r1/values/${name}`, p.read(`.wfc/runs/r1/values/${name}`)];
  p.write(blob, intact.replace("😀", "🙂"));
  expect(exits(2, await r1(p, "--answer", "gate=y")).stderr).toContain(name);
  p.write(blob, intact);
  expect(outputsOf(await r1(p, "--answer", "gate=y"))).toEqual({ length: content.length });
  expect(p.read("out") === content).toBe(true);
});

test.each([50_000, 200_000, 5_000_000])(
  "an output of %i bytes reaches a command whole, as a value and as stdin",
  async (size) => {
    const content = "a 'b' \"$c\" `d` \\é\n".repeat(size / 20);
    const asValue = cli("value", "printf %s {{ steps.read.stdout }} | sha256sum", "parse=text");
    const asStdin = cli("stdin", "sha256sum", "parse=text", "stdin: steps.read.stdout");
    const asArgument = cli("argument", "env printf %s {{ steps.read.stdout }} > /dev/null");
    const p = await built(
      "",
      `${cli("read", "cat in")}${asValue}${asStdin}output { sums: [steps.value, steps.stdin] }`,
      { in: content },
    );
    const sum = `${createHash("sha256").update(content).digest("hex")}  -`;
    expect(outputsOf(await p.run())).toEqual({ sums: [sum, sum] });
    if (size < 5_000_000) return;

    await rebuild(p, "output {", `${asArgument}output {`);
    expect(exits(1, await p.run()).stderr).toMatch(/The step argument failed.*stdin/s);
  },
);
