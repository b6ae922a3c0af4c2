import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { exits, outputsOf, Project, skill, WFC } from "../support/project.js";
import { cli, gate, HANG_ONCE, isAlive, log, until } from "../support/runs.js";

const says = (text: string) => skill("", `output {\n  said: ${text}\n}`);

/** The cache distrusts a file that changed just before the build. */
async function settled(files: Record<string, string>) {
  const project = new Project(files);
  await sleep(30);
  return project;
}

function cached(project: Project) {
  const folder = join(project.env.HOME, ".cache", "wfc");
  return fs
    .readdirSync(folder)
    .map((name) => ({ path: join(folder, name), inode: fs.statSync(join(folder, name)).ino }));
}

test("a workflow is built once, outside the project, and again after an edit that keeps its size and date", async () => {
  const project = await settled({ "skill.md": says("one") });
  expect(outputsOf(await project.wfc("run", "skill.md"))).toEqual({ said: "one" });
  const first = cached(project);
  expect(outputsOf(await project.wfc("run", "skill.md"))).toEqual({ said: "one" });
  expect(cached(project)).toEqual(first);
  expect(fs.readdirSync(project.at(".wfc"))).toEqual(["runs"]);

  const { mtime } = fs.statSync(project.at("skill.md"));
  project.edit("skill.md", "one", "two");
  fs.utimesSync(project.at("skill.md"), mtime, mtime);
  expect(outputsOf(await project.wfc("run", "skill.md"))).toEqual({ said: "two" });
});

test("an edit to a called workflow rebuilds, and so does a link that leads elsewhere", async () => {
  const caller = skill("", "step inner type=call {\n  workflow: ./inner.md\n}\noutput {\n  said: steps.inner.said\n}");
  const project = new Project({ "skill.md": caller, "a.md": says("a"), "b.md": says("b") });
  const said = async () => {
    await sleep(30);
    return outputsOf(await project.wfc("run", "skill.md")).said;
  };
  fs.symlinkSync("a.md", project.at("inner.md"));
  expect(await said()).toBe("a");
  project.write("a.md", says("edited"));
  expect(await said()).toBe("edited");
  fs.rmSync(project.at("inner.md"));
  fs.symlinkSync("b.md", project.at("inner.md"));
  expect(await said()).toBe("b");
});

test("a file that was looked for rebuilds when it appears", async () => {
  const project = await settled({ "sub/skill.md": says(`"{{ file('note.txt') }}"`), "note.txt": "at run time" });
  expect(outputsOf(await project.wfc("run", "sub/skill.md"))).toEqual({ said: "at run time" });
  project.write("sub/note.txt", "built in");
  expect(outputsOf(await project.wfc("run", "sub/skill.md"))).toEqual({ said: "built in" });
});

test("a cached script that was cut short is built again", async () => {
  const project = await settled({ "skill.md": says("whole") });
  exits(0, await project.wfc("run", "skill.md"));
  fs.truncateSync(cached(project)[0].path, 5000);
  expect(outputsOf(await project.wfc("run", "skill.md"))).toEqual({ said: "whole" });
});

test("a workflow that has been broken since does not run from the cache", async () => {
  const project = await settled({ "skill.md": skill("", log("first")) });
  exits(0, await project.wfc("run", "skill.md"));
  project.edit("skill.md", "type=cli", "type=clli");
  expect(exits(1, await project.wfc("run", "skill.md")).stderr).toContain("clli");
  expect(project.lines("log")).toEqual(["first"]);
});

test("a cache that cannot be written is named, with the way out", async () => {
  const project = new Project({ "skill.md": says("x"), blocked: "" });
  project.env.XDG_CACHE_HOME = project.at("blocked");
  expect(exits(1, await project.wfc("run", "skill.md")).stderr).toMatch(/^error: Cannot keep.*XDG_CACHE_HOME/);
});

test("the script gets its flags, also those that wfc has too", async () => {
  const project = new Project({ "skill.md": skill("inputs:\n  version: string", "output {\n  v: inputs.version\n}") });
  expect(outputsOf(await project.wfc("run", "skill.md", "--version", "1.2", "--force"))).toEqual({ v: "1.2" });
  expect(exits(0, await project.wfc("run", "skill.md", "--help")).stdout).toContain("Usage: wfc run skill.md [flags]");
  expect(exits(0, await project.wfc("run", "--help")).stdout).toContain("--record-fixture");
  expect(exits(2, await project.wfc("run", "skill.md", "--versoin", "1")).stderr).toContain("Did you mean --version?");
  expect(outputsOf(await project.wfc("run", "--input", '{"version":"3"}', "skill.md"))).toEqual({ v: "3" });
  expect(exits(2, await project.wfc("run", "--quiet", "skill.md", "--json")).stderr).toContain(
    "name the workflow first",
  );
});

test.for([
  ["run", "--record-fixture"],
  ["assemble", "--step"],
  ["watch", "--cron"],
])("with a file, the help of %s has the workflow's inputs and the command's own options", async ([command, own]) => {
  const project = new Project({ "skill.md": skill("inputs:\n  who: string", log("never")) });
  const { stdout } = exits(0, await project.wfc(command, "skill.md", "--help"));
  expect(stdout).toMatch(new RegExp(`Usage: wfc ${command} skill.md.*--who <string>.*${own}`, "s"));
});

test("wfc's help has every command under a heading", async () => {
  const project = new Project();
  const { stdout } = exits(0, await project.wfc("--help"));
  expect(stdout).toMatch(/Write:\n {2}init .*Try:\n {2}dryrun .*Run:\n {2}run /s);
  expect(stdout).not.toContain("Commands:");
  expect(exits(0, await project.wfc("help", "test")).stdout).toContain("Usage: wfc test [options] <file>");
});

test("a recording replaces a fixture and no other file, and is told of after the progress", async () => {
  const project = new Project({ "skill.md": skill("", log("work")), "package.json": '{ "name": "app" }' });
  const record = (path: string) => project.wfc("run", "skill.md", "--record-fixture", path);
  for (const path of ["package.json", "skill.md"])
    expect(exits(2, await record(path)).stderr).toContain("not a fixture");
  expect(project.exists("log")).toBe(false);
  exits(0, await record("case.json"));
  expect(exits(0, await record("case.json")).stderr).toMatch(/\nDone .*\nRecorded case.json.\n$/);
  expect(exits(0, await project.wfc("test", "--fixture", "case.json", "skill.md")).stdout).toContain("cli work {");
});

test("resume continues the latest run or a named one, and the hint is a wfc command", async () => {
  const project = new Project({ "skill.md": skill("", log("before") + gate() + log("after")) });
  const waiting = exits(3, await project.wfc("run", "skill.md", "--run-id", "r1"));
  expect(waiting.stderr).toContain("wfc run skill.md --resume r1 --answer gate=<answer>");
  exits(3, await project.wfc("run", "skill.md"));
  exits(0, await project.wfc("resume", "skill.md", "--prompt", '{"gate":"yes"}'));
  exits(0, await project.wfc("resume", "skill.md", "r1", "--answer", "gate=yes"));
  expect(project.lines("log")).toEqual(["before", "before", "after", "after"]);
});

test("a signal stops the run and its processes", async () => {
  const project = new Project({ "skill.md": skill("", cli("slow", HANG_ONCE)) });
  const child = project.start(WFC, "run", "skill.md");
  await until(() => project.exists("hung"));
  child.kill("SIGTERM");
  exits(143, await child.done);
  expect(isAlive(project)).toBe(false);
});

test("a flow that is written as code runs, records and replays", async () => {
  const flow = `import { flow } from "@relayflows/surface";
    export default flow("count", async (f) => {
      if ((await f.run("echo ran >> log; echo 3")).trim() === "3") f.done("success");
    });`;
  const project = new Project({ "count.flow.ts": flow });
  exits(0, await project.wfc("run", "count.flow.ts", "--record-fixture", "count.fixture.json"));
  exits(0, await project.wfc("test", "count.flow.ts"));
  expect(project.lines("log")).toEqual(["ran"]);
});

test.each([undefined, "50"])(
  "a workflow sees GOGC as the user set it (%s), and not as the compiler does",
  async (own) => {
    const steps = `step n type=transform { expr: "1" }
step seen type=cli { command: 'printf %s "\${GOGC-unset}"' }
output { seen: steps.seen.stdout }`;
    const project = new Project({ "skill.md": skill("", steps) });
    if (own) project.env.GOGC = own;
    expect(outputsOf(await project.wfc("run", "skill.md"))).toEqual({ seen: own ?? "unset" });
  },
);
