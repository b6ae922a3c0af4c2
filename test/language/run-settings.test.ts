import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { agent, callsOf, withAgent } from "../agents/stand-in.js";
import { declare } from "../support/checking.js";
import { compiled } from "../support/compile.js";
import { exits, outputsOf } from "../support/project.js";
import { cli, gate, log, r1 } from "../support/runs.js";

const tool = (id: string, name: string, args: string) =>
  declare(`step ${id} type=tool`, `tool: ${name}`, `with: ${args}`);

test("hooks run once around all attempts, and retry_on limits the retries", async () => {
  const hooks = ["before: echo before >> log", "after: echo after >> log", "label: Try twice"];
  const project = await compiled(
    "",
    cli("a", "echo a >> log; test -e tried || { touch tried; false; }", "retry=1", ...hooks) +
      cli("b", "exit 3", "any_exit=true timeout=none") +
      cli("c", "echo c{{ steps.b.exit_code }} >> log; false", "retry=3", "retry_on: [timeout]"),
  );
  exits(1, await r1(project));
  expect(project.lines("log")).toEqual(["before", "a", "a", "after", "c3"]);
  const { stdout, stderr } = await project.run("--dry-run");
  expect(stdout + stderr).toContain("Try twice");
});

test("a gate takes a number, saves its answer, and rejects", async () => {
  const project = await compiled(
    "",
    gate("g", "choices: [go, stop]", "numbered: true", "save_to: out/a", "reject_on: [stop]"),
  );
  exits(1, await project.run("--answer", "g=2"));
  exits(0, await project.run("--answer", "g=1"));
  expect(project.read("out/a")).toBe("go\n");
});

test("env, prompt_flag and run.skipped", async () => {
  const project = await compiled(
    "env: { A: own, B: own, C: own }\nprompt_flag: input\ninputs:\n  prompt: string",
    cli("a", 'echo {{ inputs.prompt }} $A {{ env.B }} $C {{ env.D ?? "none" }} >> log') +
      log("b", "", 'skip_if: "{{ run.skipped }}"'),
    { ".env": "B=file\nC=file\n" },
  );
  exits(0, await project.run("--prompt", "hi", "--env", "C=flag", "--skip", "b"));
  expect(project.lines("log")).toEqual(["hi own file flag none"]);
});

test("artifacts, folders, file.merge and file.field", async () => {
  const project = await compiled(
    "artifacts: out",
    `${cli("a", "printf -- '---\\nverdict: pass\\n---\\n' > {{ run.artifacts }}/a/review.md", "folder=a")}
${tool("merge", "file.merge", '{ into: all, from: { first: "{{ run.artifacts }}/a" } }')}
${tool("read", "file.field", "{ path: all/first, field: verdict }")}
output { verdict: steps.read.value }`,
  );
  expect(outputsOf(await r1(project))).toEqual({ verdict: "pass" });
  expect(JSON.parse(project.read("out/r1/state.json")).status).toBe("completed");
});

test.each([
  ["budget: { max_input_tokens: 99 }", [], "100 of 99 input tokens"],
  ["budget: { max_output_tokens: 19, per: day }", [], "20 of 19 output tokens"],
  ["budget: { max_time: 0 }", [], "budget of the run"],
  ["", ["budget: { max_usd: 0.1, strict: true }"], "budget of a"],
])("a budget stops the run: %s %s", async (frontmatter, keys, message) => {
  const project = await withAgent(agent("a", ...keys) + agent("b"), [""], { frontmatter });
  expect(exits(1, await r1(project)).stderr).toContain(message);
  expect(callsOf(project)).toHaveLength(1);
});

test("a checkpoint resumes a run that has no journal", async () => {
  const project = await withAgent(agent("a") + agent("b"), ["", "exit 1", ""], {
    frontmatter: "checkpoint: state.json",
  });
  exits(1, await project.run());
  rmSync(project.at(".wfc"), { recursive: true });
  exits(0, await project.run("--resume"));
  expect(callsOf(project).map(({ stdin }) => stdin)).toEqual(["Do a.", "Do b.", "Do b."]);
});

test("a worktree shields the checkout, and its work ends up on the branch", async () => {
  const project = await withAgent(agent("a"), ["echo theirs > notes"], {
    frontmatter: 'worktree: { branch: "fix/{{ run.id }}" }',
    files: { notes: "mine\n" },
  });
  exits(0, await r1(project));
  expect([project.read("notes"), project.git("show", "fix/r1:notes")]).toEqual(["mine\n", "theirs\n"]);
});

test("git.commit_step commits the agent's work and not the user's", async () => {
  const project = await withAgent(
    `${agent("a")}${tool("commit", "git.commit_step", "{ step: a, message: Work }")}output { result: steps.commit }`,
    ["touch new; echo theirs >> draft"],
  );
  project.write("draft", "mine\n");
  expect(outputsOf(await r1(project)).result).toEqual({ committed: true, left_out: ["draft"] });
  expect(project.git("show", "--name-only", "--format=%s")).toBe("Work\n\nnew\n");
});
