import { expect, test } from "vitest";
import type { Project } from "../support/project.js";
import { withTool } from "../support/tool.js";

/** Settings that people have, and that change what git prints. */
function configure(project: Project): void {
  project.write("../home/order", "z*\n");
  project.write(
    "../home/.gitconfig",
    `[color]\nui = always\ndiff = always\n[column]\nui = always\ntag = always\n[core]\nquotePath = true\npager = false
[diff]\nrenames = false\nrelative = true\nstatNameWidth = 10\nexternal = false\norderFile = ${project.at("../home/order")}
[format]\npretty = oneline\n[log]\ndate = relative\ndecorate = full\nshowSignature = true\n[tag]\nsort = refname
[i18n]\nlogOutputEncoding = latin1\n[push]\ndefault = upstream\n`,
  );
}

test("git.current_branch", async () => {
  const { project, call, failure } = await withTool("git.current_branch");
  expect(await failure()).toContain("not a git repository");
  project.git("init", "-q", "-b", "feat/café");
  expect(await call()).toEqual({ branch: "feat/café" });
  project.commit("Start");
  project.git("tag", "feat/café");
  expect(await call()).toEqual({ branch: "feat/café" });
  project.git("switch", "-q", "--detach");
  expect(await failure()).toContain("HEAD is detached");
});

test("git.diff_summary", async () => {
  const { project, call, failure } = await withTool("git.diff_summary", { "old.txt": "one\ntwo\n", main: "" });
  expect(await failure({ base: "main" })).toContain("not a git repository");
  project.commit("Start");
  project.git("branch", "work");
  project.write("only-on-main.txt", "");
  project.commit("Move on");
  project.git("switch", "-q", "work");
  configure(project);
  expect(await call({ base: "main" })).toEqual({ base: "main", summary: "No changes.", files: [] });

  const long = `${"deep/".repeat(30)}file.txt`;
  const added = ["-dash", 'a "b"\n.txt', "café.txt", long];
  for (const name of added) project.write(name, name);
  project.git("mv", "old.txt", "z new.txt");
  project.commit("Work");
  const { files, summary } = await call({ base: "main" });
  expect(files).toEqual([...added, "z new.txt"]);
  for (const part of ["café.txt", long, "old.txt => z new.txt", "5 files changed"]) expect(summary).toContain(part);
  expect(summary).not.toContain("\u001b");

  for (const base of ["", "nope", "--output=hit"])
    expect(await failure({ base })).toContain("no commit in this repository");
  expect(await failure({ base: 1 })).toContain("base must be string");
});

test("git.log", async () => {
  const { project, call, failure } = await withTool("git.log");
  project.git("init", "-q", "-b", "main");
  expect(await call()).toEqual({ base: "", count: 0, commits: [] });
  project.commit("Start");
  project.git("tag", "-am", "First", "v1");
  project.commit("Add café | menu\n\nWhy:\n\n- %s\n");
  project.commit("Fix it");
  configure(project);
  const entry = { hash: expect.stringMatching(/^\w{40}$/), author: "Test", date: expect.stringMatching(/^\d{4}-.*T/) };
  expect(await call({ base: "v1" })).toEqual({
    base: "v1",
    count: 2,
    commits: [
      { ...entry, subject: "Fix it", body: "" },
      { ...entry, subject: "Add café | menu", body: "Why:\n\n- %s" },
    ],
  });
  expect((await call({ base: null })).count).toBe(3);
  expect((await call({ limit: 1 })).commits).toMatchObject([{ subject: "Fix it" }]);
  expect(await failure({ limit: -1 })).toContain("0 or more");
  expect(await failure({ base: "v2" })).toContain("no commit in this repository");
});

test("git.tag_list", async () => {
  const { project, call } = await withTool("git.tag_list");
  project.commit("Start");
  configure(project);
  expect(await call()).toEqual({ tags: [] });
  for (const tag of ["v1.9.0", "v1.10.0", "v1.10.0-rc.1", "beta"]) project.git("tag", tag);
  expect(await call({ pattern: "v*" })).toEqual({ tags: ["v1.10.0", "v1.10.0-rc.1", "v1.9.0"], latest: "v1.10.0" });
  expect(await call({ pattern: "-d" })).toEqual({ tags: [] });
});

test("git.push_current_branch", async () => {
  const { project, call, failure } = await withTool("git.push_current_branch");
  const branchesOf = (remote: string) =>
    project.git("-C", `../${remote}`, "for-each-ref", "--format=%(refname:short) %(subject)");
  const addRemote = (name: string) => {
    project.git("init", "-q", "--bare", `../${name}`);
    project.git("remote", "add", name, `../${name}`);
  };
  project.commit("Start");
  configure(project);
  expect(await failure()).toContain("origin");
  addRemote("hub");
  expect(await call()).toEqual({ branch: "main", remote: "hub" });

  project.git("switch", "-qc", "work", "--track", "hub/main");
  project.commit("Work");
  expect(await call()).toEqual({ branch: "work", remote: "hub" });
  expect(branchesOf("hub")).toBe("main Start\nwork Work\n");

  project.git("commit", "-q", "--amend", "--allow-empty", "-m", "Rewritten");
  expect(await failure()).toContain("rejected");
  addRemote("fork");
  project.git("config", "remote.pushDefault", "fork");
  expect(await call()).toEqual({ branch: "work", remote: "fork" });
});
