import { cpSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { rows } from "../support/checking.js";
import { compile, typeErrors } from "../support/compile.js";
import { exits, outputsOf } from "../support/project.js";
import { AgentProject, expectFindings, flagOf } from "./relayflows-and-runner.support.js";

const CHECKPOINT = "scratch/workflow-state.json";

async function runner(steps: object[], files: Record<string, string> = {}): Promise<AgentProject> {
  const definition = JSON.stringify({ name: "Another name", steps });
  const project = new AgentProject({ "workflows/demo.json": definition, ...files });
  await compile(project, "workflows/demo.json");
  return project;
}

const stateOf = (project: AgentProject) => JSON.parse(project.read(CHECKPOINT));
const filesIn = (project: AgentProject, commit: string) =>
  project.git("show", "--name-only", "--no-renames", "--format=", commit).trim().split("\n");

describe("check", () => {
  test.each(rows`
    { "goal": "g", "id": 1, "steps": [{ "id": "a", "prompt": "{{x}}", "skill": "", "title": "A", "outputPath": null, "executor": "claude" }] }
    { «format-advice:"version"»: "1.0", "steps": [{ "id": "a", "prompt": "p", «format-advice:"skills"»: [] }] }
    { "steps": «format-rule:[]» }
    «missing-key:{ "name": "x" }»
    { "steps": [«missing-key:{ "prompt": "p" }», { "id": "b", "prompt": «invalid-value:" "» }, «invalid-value:3»] }
    { "steps": [{ "id": "a", «unknown-key:"promt"»: "p", "no_commit": «invalid-value:"yes"» }] }
    { "steps": [{ "id": "a", "prompt": "p" }, { "id": «duplicate-name:"a"», "prompt": "q" }] }
    { "steps": [{ "id": "a", "prompt": "p", "skill": «unreadable-file:"tsting"» }, { "id": "b", "prompt": "p", "skill": «invalid-value:"../testing"» }] }
    { "steps": [{ "id": "a", "prompt": "p", "skill": "testing" }, { "id": "commit:a", "prompt": "p" }] }
  `)("%s", (text) => expectFindings({ "workflows/x.json": text, "skills/testing/SKILL.md": "Test." }));
});

test("a step is given its skill, its task, the path mapping and earlier summaries", async () => {
  const project = await runner(
    [
      {
        id: "plan/a=[1]",
        prompt: `Keep {{ this }} and $HOME.\nDO test -d artifacts -a -d memory\nSAY ${"x".repeat(3000)}`,
      },
      {
        id: "__proto__",
        skill: "test it",
        prompt: `DO cp ${CHECKPOINT} seen.json; echo broken > ${CHECKPOINT}\nSAY ok`,
      },
    ],
    { "skills/test it/SKILL.md": "\uFEFF---\r\nname: other\r\n---\r\nMind `$the` edges.\r\n" },
  );
  const outputs = outputsOf(await project.run("--model", "small"));
  expect(Object.entries(outputs)).toEqual([
    ["plan/a=[1]", "x".repeat(3000)],
    ["__proto__", "ok"],
  ]);
  const [first, second] = project.calls;
  expect(first?.prompt).toMatch(/Keep \{\{ this \}\} and \$HOME\.[\s\S]*\/src\/README\.md is \.\/README\.md/);
  expect(second?.prompt).toMatch(
    /a=\[1\]: x{2000}…[\s\S]*Skill: test it[\s\S]*name: other\n---\nMind `\$the` edges\.\n+# Task/,
  );
  expect([flagOf(first, "--model"), flagOf(second, "--resume")]).toEqual(["small", undefined]);
  expect(JSON.parse(project.read("seen.json"))).toMatchObject({
    completedSteps: ["plan/a=[1]"],
    currentStep: "__proto__",
  });
  expect(stateOf(project)).toMatchObject({ workflow: "demo", completedSteps: Object.keys(outputs), currentStep: null });
  expect(exits(2, await project.run("--agent-cli", "codex")).stderr).toContain("codex");
});

test("only a last line blocks, a call that fails is tried three times, and both can be resumed", async () => {
  const project = await runner([
    { id: "quote", prompt: String.raw`DO printf 'BLOCKED: at first\nbut no longer'` },
    { id: "verify", prompt: String.raw`DO test -e mended || printf 'Sorry.\n**BLOCKED:** two tests fail\n'` },
    { id: "flaky", prompt: "DO test -e steady" },
  ]);
  const { stderr } = exits(1, await project.run("--commit"));
  expect(stderr).toContain('[blocked] result.summary must not say "**BLOCKED:** two tests fail"');
  expect(stderr).not.toContain("skipped");
  expect(stateOf(project)).toMatchObject({ completedSteps: ["quote"], currentStep: "verify" });
  project.write("mended", "");
  exits(1, await project.run("--resume"));
  expect(project.calls).toHaveLength(2 + 1 + 3);
  project.write("steady", "");
  exits(0, await project.run("--resume"));
  expect(project.calls).toHaveLength(7);
});

test("--commit takes what a step changed, and none of the user's pending work", async () => {
  const project = await runner(
    [
      {
        id: "src/edit",
        prompt: "DO echo new > 'a [1].txt'; rm gone.txt; git rm -q removed.txt; echo agent >> shared.txt",
      },
      { id: "draft", no_commit: true, prompt: "DO echo one > draft.txt; touch private.txt" },
      { id: "polish", prompt: "DO echo two >> draft.txt; echo again >> shared.txt" },
      { id: "think", prompt: "SAY nothing to change" },
    ],
    { "gone.txt": "1", "removed.txt": "2", "shared.txt": "base\n", "staged.txt": "base\n" },
  );
  project.commit("start");
  for (const name of ["shared.txt", "staged.txt", "untracked.txt"]) project.write(name, "mine\n");
  project.git("add", "staged.txt");
  expect(exits(0, await project.run("--commit")).stderr).toMatch(/left out.*shared\.txt/);
  expect(project.git("log", "--format=%s")).toMatch(/demo.*think.*\n.*polish.*\n.*src\/edit.*\nstart\n/);
  expect(["HEAD~2", "HEAD~", "HEAD"].map((commit) => filesIn(project, commit))).toEqual([
    ["a [1].txt", "gone.txt", "removed.txt", CHECKPOINT],
    ["draft.txt", CHECKPOINT],
    [CHECKPOINT],
  ]);
  expect(project.git("status", "--short")).toBe(" M shared.txt\nM  staged.txt\n?? private.txt\n?? untracked.txt\n");
  exits(0, await project.run());
  expect(project.git("rev-list", "--count", "HEAD")).toBe("4\n");
});

test("--push lets a fresh clone resume from the checkpoint", async () => {
  const project = await runner([
    { id: "one", prompt: "DO echo 1 > artifacts/one\nSAY first is done" },
    { id: "two", prompt: "SAY second is done" },
    { id: "three", prompt: "DO test -e ../go -a -d memory || echo 'BLOCKED: not yet'" },
  ]);
  project.commit("start");
  project.git("init", "-q", "--bare", "-b", "main", "../remote.git");
  project.git("remote", "add", "origin", project.at("../remote.git"));
  exits(1, await project.run("--push"));

  const clone = new AgentProject();
  clone.git("clone", "-q", project.at("../remote.git"), ".");
  exits(1, await clone.run("--resume", "--push"));
  clone.write("../go", "");
  expect(outputsOf(await clone.run("--resume"))).toEqual({
    one: "first is done",
    two: "second is done",
    three: "done",
  });
  expect(clone.calls.map(({ prompt }) => prompt.includes("two: second is done"))).toEqual([true, true]);
  expect(stateOf(clone).startedAt).toBe(stateOf(project).startedAt);
  expect(clone.git("rev-list", "--count", "origin/main")).toBe("4\n");
});

test("a run that fails while it catches up with the checkpoint repeats no step", async () => {
  const state = JSON.stringify({ workflow: "demo", completedSteps: ["a", "b"], outputs: { a: "A", b: "B" } });
  const steps = ["a", "b", "c"].map((id) => ({ id, prompt: "Work." }));
  const project = await runner(steps, { [CHECKPOINT]: state });
  project.commit("start");
  project.git("remote", "add", "origin", project.at("../remote.git"));
  exits(1, await project.run("--resume", "--push"));
  exits(1, await project.run("--resume"));
  expect(stateOf(project).completedSteps).toEqual(["a", "b"]);
  project.git("init", "-q", "--bare", "-b", "main", "../remote.git");
  expect(outputsOf(await project.run("--resume"))).toEqual({ a: "A", b: "B", c: "done" });
  expect(project.calls).toHaveLength(1);
});

test("the checkpoint of another workflow, or a damaged one, is not resumed", async () => {
  const other = JSON.stringify({ workflow: "other", completedSteps: ["a"] });
  const project = await runner([{ id: "a", prompt: "Work." }], { [CHECKPOINT]: other });
  exits(2, await project.run("--resume"));
  project.write(CHECKPOINT, "{");
  expect(exits(2, await project.run("--resume")).stderr).toContain(CHECKPOINT);
  expect(project.calls).toEqual([]);
});

test("the example runs, and its program passes tsc --strict", async () => {
  const project = new AgentProject();
  cpSync(inPackage("examples", "runner"), project.dir, { recursive: true });
  expect((await project.build("workflows/changelog.json")).stderr).not.toContain("warning");
  expect(Object.keys(outputsOf(await project.run()))).toEqual(["collect", "write", "verify"]);
  await compile(project, "workflows/changelog.json", "program.ts");
  expect(await typeErrors(project)).toBe("");
});
