// A run that goes on in another checkout, or is reached from another machine.
import fs from "node:fs";
import { expect, test } from "vitest";
import { built, exits, type Project } from "../support/project.js";
import { awaiting, cli, everythingIn, gate, hangOnce, interrupt, log, r1, until } from "../support/runs.js";

const write = (id: string, path: string, content = id) =>
  `step ${id} type=tool {\n  tool: file.write\n  with: { path: "${path}", content: "${content}" }\n}\n`;

function checkOutAfresh(project: Project): void {
  fs.renameSync(project.dir, project.at("../old"));
  for (const name of [".wfc", "skill.mjs"])
    fs.cpSync(project.at(`../old/${name}`), project.at(name), { recursive: true });
}

test("a fresh checkout gets the written files as later steps left them, and loses none of its own", async () => {
  const steps = write("a", "out/a.sh") + write("b", "b", "{{ env.MY_TOKEN }}") + write("c", "scratch");
  const p = await built("", steps + cli("edit", "echo more >> out/a.sh; chmod +x out/a.sh; rm scratch") + gate());
  p.env.MY_TOKEN = "top-secret";
  exits(3, await r1(p));
  expect(everythingIn(p, ".wfc")).not.toContain("top-secret");
  checkOutAfresh(p);
  p.write("b", "the checkout's own");
  expect(exits(0, await r1(p, "--answer", "gate=y")).stderr).not.toContain("scratch");
  expect([p.read("out/a.sh"), p.read("b"), p.exists("scratch")]).toEqual(["amore\n", "top-secret", false]);
  expect(fs.statSync(p.at("out/a.sh")).mode & 0o100).toBe(0o100);
  expect(everythingIn(p, ".wfc/runs/r1/discarded")).toContain("the checkout's own");
});

test("in the run's own checkout, a person's edits to written files stand", async () => {
  const p = await built("", write("a", "a") + write("b", "b") + gate());
  exits(3, await r1(p));
  p.write("a", "edited");
  fs.rmSync(p.at("b"));
  exits(0, await r1(p, "--answer", "gate=y"));
  expect([p.read("a"), p.exists("b")]).toEqual(["edited", false]);
});

test("after a kill, a written file that is missing is named", async () => {
  const p = await built("", write("a", "notes") + hangOnce("work"));
  await interrupt(p);
  checkOutAfresh(p);
  p.write("hung", "");
  expect(exits(0, await r1(p)).stderr).toContain("notes, which a wrote, is not here. To write it again: --rerun a");
});

test("a holder that cannot be seen keeps the run while its claim beats, and no longer", async () => {
  const p = await built("", log("first") + cli("slow", `echo slow >> log; ${awaiting("test -e go")}`));
  const holder = p.start("skill.mjs", "--run-id", "r1");
  await until(() => p.lines("log").length === 2);
  // In a second view of the run, the only claim has a name from another machine, and shares the holder's beat.
  const own = p.at(`.wfc/runs/r1/${fs.readdirSync(p.at(".wfc/runs/r1")).find((name) => name.startsWith("lock_"))}`);
  fs.writeFileSync(own, "elsewhere");
  p.write("mounted/r1/journal.jsonl", p.read(".wfc/runs/r1/journal.jsonl"));
  fs.linkSync(own, p.at("mounted/r1/lock_1_1_00000000"));
  const contend = () => r1(p, "--runs-dir", "mounted");
  expect(exits(2, await contend()).stderr).toContain("in use by process 1.");
  holder.kill("SIGKILL");
  await holder.done;
  p.write("go", "");
  exits(0, await contend());
  expect(p.lines("log")).toEqual(["first", "slow", "slow"]);
});
