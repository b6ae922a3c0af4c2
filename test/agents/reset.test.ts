import { chmodSync, readdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { exits, type Project } from "../support/project.js";
import { cli, everythingIn, isAlive, r1 } from "../support/runs.js";
import { addSubmodule, agent, crash, HANG, withAgent } from "./stand-in.js";

const FILES = { "a.txt": "a\n", "b.txt": "b\n", "dir/c.txt": "c\n", ".gitignore": "*.log\n.env\n" };
const DISCARDED = ".wfc/runs/r1/discarded";
const MISSES = agent("a", "recovery: reset", "verify: [{ contains: never }]");

/** Leaves the user with staged, unstaged, untracked and ignored work. */
function work(project: Project): void {
  project.write("a.txt", "staged\n");
  project.git("add", "a.txt");
  project.write("a.txt", "staged, then edited\n");
  project.write("draft.txt", "draft\n");
  project.write(".env", "KEY=1\n");
}

function stateOf(project: Project) {
  const names = readdirSync(project.dir, { recursive: true, encoding: "utf8" });
  const describe = (name: string) => {
    const stats = statSync(project.at(name));
    return stats.isFile() ? `${stats.mode.toString(8)} ${project.read(name)}` : "folder";
  };
  const files = names
    .filter((name) => !/^(\.git|\.wfc)(\/|$)|^skill\./.test(name))
    .map((name) => [name, describe(name)]);
  const git =
    project.exists(".git") &&
    [["status", "--porcelain=v2", "--branch"], ["branch"]].map((args) => project.git(...args));
  return { files: Object.fromEntries(files), git };
}

const patchOf = (project: Project) =>
  project.at(`${DISCARDED}/${readdirSync(project.at(DISCARDED)).find((name) => name.endsWith(".patch"))}`);

const MESS = `echo theirs >> a.txt; rm b.txt draft.txt; rm -r dir; echo file > dir; mkdir -p new/deep
  printf '\\0\\1\\2' > new/deep/binary; echo odd > 'new/é "x"*'; chmod +x a.txt`;

test.each([
  ["in a repository", undefined],
  ["before the first commit", "unborn"],
  ["outside git", false],
] as const)("%s, a miss is undone, and the patch brings back what was discarded", async (_, git) => {
  const project = await withAgent(MISSES, [`${MESS}; cp -a . $ROOT/theirs`], { files: FILES, git });
  project.write("draft.txt", "draft\n");
  if (git !== false) work(project);
  const before = stateOf(project);
  expect(exits(1, await r1(project)).stderr).toContain("was reset");
  expect(stateOf(project)).toEqual(before);
  expect(statSync(patchOf(project)).mode & 0o077).toBe(0);
  project.git("apply", patchOf(project));
  expect(everythingIn(project, "new")).toBe(everythingIn(project, "../theirs/new").replaceAll("../theirs/", ""));
  for (const name of ["a.txt", "dir"]) expect(project.read(name)).toBe(project.read(`../theirs/${name}`));
  expect([project.exists("b.txt"), project.exists("draft.txt")]).toEqual([false, false]);
});

test.each([
  ["commits", "git add -A; git commit -qm theirs"],
  ["commits on a new branch", "git checkout -qb feature; git add -A; git commit -qm theirs"],
  ["commits on a detached HEAD", "git checkout -q --detach; git add -A; git commit -qm theirs"],
  [
    "a merge that is half done",
    "git commit -qam theirs; git checkout -qb side HEAD~; echo x > a.txt; git commit -qam theirs; git merge main >&2",
  ],
])("%s go, but stay reachable", async (_, turn) => {
  const project = await withAgent(MISSES, [`echo theirs > b.txt; ${turn}`], { files: FILES });
  work(project);
  const before = stateOf(project);
  expect(exits(1, await r1(project)).stderr).toContain("refs/wfc/discarded/");
  expect([stateOf(project), project.exists(".git/MERGE_HEAD")]).toEqual([before, false]);
  expect(project.git("log", "--glob=refs/wfc/discarded", "--format=%s")).toContain("theirs");
});

test("a first commit is undone too", async () => {
  const project = await withAgent(MISSES, ["git add -A; git commit -qm theirs"], { files: FILES, git: "unborn" });
  const before = stateOf(project);
  exits(1, await r1(project));
  expect(stateOf(project)).toEqual(before);
});

test("changed ignore rules cost neither the user's files nor the agent's", async () => {
  const turn =
    "printf 'draft.txt\\nout\\n' > .gitignore; git add -f .env; echo hidden > out; echo rewritten > draft.txt";
  const project = await withAgent(MISSES, [turn], { files: FILES });
  work(project);
  const before = stateOf(project);
  exits(1, await r1(project));
  expect(stateOf(project)).toEqual(before);
  expect(project.read(patchOf(project))).toMatch(/\+rewritten[\s\S]*\+hidden/);
});

test("ignored files that stand in the way are moved, not deleted", async () => {
  const project = await withAgent(MISSES, ["rm b.txt; mkdir b.txt; echo precious > b.txt/x.log"], { files: FILES });
  exits(1, await r1(project));
  expect(project.read("b.txt")).toBe("b\n");
  expect(everythingIn(project, DISCARDED)).toContain("precious");
});

test("the user's uncommitted files come back with their own line endings and permissions", async () => {
  const project = await withAgent(MISSES, ["rm draft.txt"], { files: { ".gitattributes": "* text=auto eol=lf\n" } });
  project.write("draft.txt", "one\r\ntwo\r\n");
  chmodSync(project.at("draft.txt"), 0o600);
  const before = stateOf(project);
  exits(1, await r1(project));
  expect(stateOf(project)).toEqual(before);
});

test("a step in a subfolder leaves the rest alone", async () => {
  const step = agent("a", "cwd: dir", "recovery: reset", "verify: [{ contains: never }]");
  const project = await withAgent(step, ["touch new; echo beside > ../b.txt"], { files: FILES });
  exits(1, await r1(project));
  expect([project.exists("dir/new"), project.read("b.txt")]).toEqual([false, "beside\n"]);
});

test("a failing `after` hook resets the agent's work, and its own", async () => {
  const step = agent("a", "recovery: reset", "after: touch hook; exit 1");
  const project = await withAgent(step, ["touch new"], { files: FILES });
  exits(1, await r1(project));
  expect([project.exists("new"), project.exists("hook")]).toEqual([false, false]);
});

const ATTEMPT = `echo theirs >> a.txt; test -e $ROOT/hung || touch half; ${HANG}`;

test.each([
  ["an agent", agent("a", "recovery: reset"), "SIGKILL"],
  ["an agent", agent("a", "recovery: reset"), "SIGINT"],
  ["a command", cli("a", ATTEMPT, "recovery=reset"), "SIGKILL"],
] as const)("%s that was cut off starts again from the user's work (%#)", async (_, step, signal) => {
  const project = await withAgent(step, [ATTEMPT], { files: FILES });
  work(project);
  await crash(project, signal);
  exits(0, await r1(project));
  expect([project.read("a.txt"), project.exists("half")]).toEqual(["staged, then edited\ntheirs\n", false]);
  expect([project.git("show", ":a.txt"), isAlive(project, "../hung")]).toEqual(["staged\n", false]);
});

test("each failed attempt of a command is undone, and has a patch of its own", async () => {
  const project = await withAgent(cli("a", "echo x >> a.txt; false", "recovery=reset retry=1"), [], { files: FILES });
  exits(1, await r1(project));
  expect([project.read("a.txt"), readdirSync(project.at(DISCARDED)).length]).toEqual(["a\n", 2]);
});

const IN_DIR = agent("a", "cwd: dir", "recovery: reset", "verify: [{ contains: never }]");
const OWN = "echo own > c.txt; touch new; git add .; git commit -qm own .";
const OTHERS = "echo beside > ../b.txt; git commit -qm others ../b.txt";

test.each([
  ["none of its own", OTHERS, "others Start"],
  ["its own after them", `${OTHERS}; ${OWN}`, "others Start"],
  ["its own before them", `${OWN}; ${OTHERS}`, "Undo others own Start"],
])("a reset in a subfolder spares what was committed and staged beside it, with %s", async (_, commits, log) => {
  const turn = `${commits}; echo staged > ../later.txt; git add ../later.txt; touch half; git add half`;
  const project = await withAgent(IN_DIR, [turn], { files: FILES });
  work(project);
  exits(1, await r1(project));
  expect(project.git("log", "--format=%s").match(/^\w+/gm)?.join(" ")).toBe(log);
  expect(project.git("status", "--porcelain")).toBe("MM a.txt\nA  later.txt\n?? draft.txt\n");
  expect([project.read("b.txt"), project.read("dir/c.txt")]).toEqual(["beside\n", "c\n"]);
});

test("a commit from a subfolder that swept up the user's work is undone whole", async () => {
  const project = await withAgent(IN_DIR, ["touch new; git add -A; git commit -qm all"], { files: FILES });
  work(project);
  const before = stateOf(project);
  exits(1, await r1(project));
  expect(stateOf(project)).toEqual(before);
});

test("a person whose edit a reset takes is told which file, and how to get it back", async () => {
  const project = await withAgent(agent("a", "recovery: reset"), [HANG], { files: FILES });
  work(project);
  await crash(project);
  project.write("b.txt", "mine\n");
  project.write(".env", "KEY=mended\n");
  const { stderr } = exits(0, await r1(project));
  expect(stderr).toContain("whoever made them, to b.txt.");
  project.git("apply", /git apply (\S+)/.exec(stderr)?.[1] ?? "");
  expect([project.read("b.txt"), project.read(".env")]).toEqual(["mine\n", "KEY=mended\n"]);
});

test("ignored settings are put back", async () => {
  const project = await withAgent(MISSES, ["rm .env; echo theirs > dir/.env"], { files: FILES });
  work(project);
  const before = stateOf(project);
  exits(1, await r1(project));
  expect(stateOf(project)).toEqual(before);
  expect(everythingIn(project, DISCARDED)).toContain("theirs");
  expect(everythingIn(project, ".wfc")).not.toContain("KEY=1");
});

test("submodules and other nested repositories are reset, and one that the step made goes", async () => {
  const turn = `cd sub; echo theirs > f; git commit -qam theirs; touch new; cd ..
    echo theirs > plain/f; git clone -q sub made`;
  const project = await withAgent(MISSES, [turn], { files: FILES });
  addSubmodule(project, "sub");
  project.git("clone", "-q", "sub", "plain");
  project.write("plain/f", "mine\n");
  const state = () => [".", "sub", "plain"].map((at) => project.git("-C", at, "status", "--porcelain=v2", "--branch"));
  const before = state();
  expect(exits(1, await r1(project)).stderr).toContain("git -C sub apply");
  expect([state(), project.read("plain/f"), project.exists("made")]).toEqual([before, "mine\n", false]);
});
