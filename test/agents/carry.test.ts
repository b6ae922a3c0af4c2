import { cpSync, renameSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { declare } from "../support/checking.js";
import { exits, type Project } from "../support/project.js";
import { awaiting, cli, gate, r1 } from "../support/runs.js";
import { addSubmodule, agent, callsOf, crash, HANG, withAgent } from "./stand-in.js";

const FILES = { "a.txt": "a\n", "b.txt": "b\n" };
const EDIT = "echo more >> a.txt; rm b.txt; printf '\\0\\1' > 'new [1]'";
const COMMIT = "echo one >> a.txt; git checkout -qb feature; git commit -qam theirs; echo two >> a.txt";

/** A run that waits at a gate after `steps`. */
async function waiting(steps: string, turns: string[]): Promise<Project> {
  const project = await withAgent(steps + gate(), turns, { files: FILES });
  project.git("clone", "-q", "--bare", ".", "../origin.git");
  exits(3, await r1(project));
  return project;
}

/** What the next CI job finds: a new clone, and the runs folder. */
function checkOutAfresh(project: Project, ...flags: string[]): void {
  project.git("clone", "-q", ...flags, `file://${project.at("../origin.git")}`, "../fresh");
  cpSync(project.at(".wfc"), project.at("../fresh/.wfc"), { recursive: true });
  renameSync(project.dir, project.at("../old"));
  renameSync(project.at("../fresh"), project.dir);
}

const resume = (project: Project) => r1(project, "--answer", "gate=yes");
const status = (project: Project) => project.git("status", "--porcelain");

const LOSSES: [string, (project: Project) => unknown][] = [
  ["a fresh checkout", checkOutAfresh],
  ["a checkout that was wiped", (project) => project.git("stash", "--include-untracked")],
];

test.each(LOSSES)("%s gets the changes of all steps again, and no agent runs twice", async (_, lose) => {
  const project = await waiting(agent("a") + agent("b"), [EDIT, "echo last >> a.txt"]);
  const before = status(project);
  lose(project);
  expect(exits(0, await resume(project)).stderr).toContain("applied again");
  expect([status(project), project.read("a.txt"), project.read("new [1]")]).toEqual([
    before,
    "a\nmore\nlast\n",
    "\0\x01",
  ]);
  expect(callsOf(project)).toHaveLength(2);
});

test("commits and their branch are carried, from one checkout to the next", async () => {
  const project = await waiting(agent("a"), [COMMIT]);
  const state = () => [project.git("status", "--porcelain=v2", "--branch"), project.read("a.txt")];
  const before = state();
  checkOutAfresh(project);
  exits(3, await r1(project));
  rmSync(project.at("../old"), { recursive: true });
  checkOutAfresh(project);
  exits(0, await resume(project));
  expect(state()).toEqual(before);
});

test("commits that were reset away come back", async () => {
  const project = await waiting(agent("a"), ["echo one >> a.txt; git commit -qam theirs"]);
  project.git("reset", "--hard", "HEAD~");
  exits(0, await resume(project));
  expect([project.git("log", "--format=%s"), status(project)]).toEqual(["theirs\nStart\n", ""]);
});

test("a shallow clone that has the commits gets only what was uncommitted", async () => {
  const project = await waiting(agent("a") + agent("b"), ["echo zero >> a.txt; git commit -qam first", COMMIT]);
  project.git("push", "-q", "../origin.git", "feature");
  checkOutAfresh(project, "--depth=1", "--branch=feature");
  exits(0, await resume(project));
  expect([project.read("a.txt"), status(project)]).toEqual(["a\nzero\none\ntwo\n", " M a.txt\n"]);
});

test("the changes of agents that worked side by side are carried", async () => {
  const steps = declare("parallel both", "steps: [x, y]") + agent("x", "env: { ME: x }") + agent("y", "env: { ME: y }");
  const late = `test $ME = x || { ${awaiting("test -e .wfc/runs/r1/changes/*-x.json")}; echo late >> y; }`;
  const project = await waiting(steps, [`echo $ME > $ME; ${awaiting("test -s x -a -s y")}; ${late}`]);
  checkOutAfresh(project);
  exits(0, await resume(project));
  expect([project.read("x"), project.read("y")]).toEqual(["x\n", "y\nlate\n"]);
});

test.each(LOSSES)("%s gets them after a crash in a later step too", async (_, lose) => {
  const project = await withAgent(agent("a") + cli("later", HANG), [EDIT], { files: FILES });
  project.git("clone", "-q", "--bare", ".", "../origin.git");
  await crash(project);
  lose(project);
  exits(0, await r1(project));
  expect(project.read("a.txt")).toBe("a\nmore\n");
});

test.each([
  ["other content", EDIT],
  ["another commit", COMMIT],
  ["no repository that the agent made", "git init -q lib; touch lib/x"],
])("a checkout with %s is refused, and left as it is", async (_, turn) => {
  const project = await waiting(agent("a"), [turn]);
  checkOutAfresh(project);
  project.write("a.txt", "different\n");
  project.commit("Move on");
  expect(exits(2, await resume(project)).stderr).toMatch(/lacks what the step a changed[\s\S]*\.patch/);
  expect(status(project)).toBe("");
});

test("the user's edits at a gate stand, a reverted file among them", async () => {
  const project = await waiting(agent("a"), [EDIT]);
  project.write("a.txt", "reviewed\n");
  project.git("checkout", "b.txt");
  expect(exits(0, await resume(project)).stderr).toContain("stay so: a.txt, b.txt");
  expect([project.read("a.txt"), project.exists("b.txt")]).toEqual(["reviewed\n", true]);
});

test("what a later step took away stays away", async () => {
  const project = await waiting(agent("a") + cli("tidy", "rm scratch"), ["touch scratch"]);
  exits(3, await r1(project));
  checkOutAfresh(project);
  exits(0, await resume(project));
  expect(project.exists("scratch")).toBe(false);
});

test("work in a submodule is carried, and a checkout without the submodule is refused", async () => {
  const turns = ["cd sub; echo one >> f; git commit -qam theirs; touch new", "echo two >> sub/f; echo more >> a.txt"];
  const project = await withAgent(agent("a") + agent("b") + gate(), turns, { files: FILES });
  addSubmodule(project, "sub");
  project.git("clone", "-q", "--bare", ".", "../origin.git");
  exits(3, await r1(project));
  const state = () => [status(project), project.git("-C", "sub", "log", "--oneline"), project.read("sub/f")];
  const before = state();
  checkOutAfresh(project);
  expect(exits(2, await resume(project)).stderr).toContain("sub is a repository of its own");
  project.git("submodule", "update", "-q", "--init");
  exits(0, await resume(project));
  expect([state(), project.exists("sub/new")]).toEqual([before, true]);
});
