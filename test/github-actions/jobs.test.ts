// biome-ignore-all lint/suspicious/noTemplateCurlyInString: such texts are what must not be evaluated.
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { standIn } from "../agents/stand-in.js";
import { Project, skill } from "../support/project.js";
import { commandsIn, GitHub } from "./github.js";

const effect = (id: string, more = "") => `step ${id} type=cli { command: 'echo ${id} >> "$ROOT/effects"${more}' }`;
const effectsOf = (project: Project) => project.lines("../effects");
const UNTIL_MENDED = '; test -e "$ROOT/mended"';
const GATE = 'step confirm type=human_input {\n  prompt: "Ship?"\n  choices: [yes, no]\n}';

async function hosted(workflow: string, frontmatter = "", ...flags: string[]) {
  const project = new Project({ "skill.md": skill(frontmatter, workflow) });
  return { project, github: await GitHub.of(project, "skill.md", ...flags) };
}

test("inputs of every type reach the script as data", async () => {
  const names = ["title", "prompt", "run_id", "count", "draft", "notify", "level", "labels", "settings"];
  const { project, github } = await hosted(
    `${effect("one")}\noutput {\n${names.map((name) => `  ${name}: inputs.${name}\n`).join("")}}`,
    `inputs:
  title: string
  prompt: string
  run_id: { type: string, default: "\${{ secrets.X }}" }
  count: { type: integer, default: 2 }
  draft: { type: boolean, default: true }
  notify?: boolean
  level?: { enum: [low, high] }
  labels: { type: array, items: { type: string }, default: [a] }
  settings?: { retries: number }`,
  );
  const title = '--json $(touch "$ROOT/hit") `id` \'"\n${{ github.token }}';
  const settings = '{"retries": 1}';
  const job = await github.dispatch({ title, prompt: "@/etc/hostname", draft: false, count: "0", settings });
  expect(JSON.parse(job.outputs.outputs)).toEqual({
    ...{ title, prompt: "@/etc/hostname", run_id: "${{ secrets.X }}" },
    ...{ count: 0, draft: false, labels: ["a"], settings: { retries: 1 } },
  });
  expect(project.exists("../hit")).toBe(false);

  const lacking = await github.dispatch({ title: "x" });
  expect(commandsIn(lacking.log)).toEqual([expect.stringMatching(/^::error .*prompt/)]);
});

test("the docs' first run goes as they say", async () => {
  const [, source] = /````markdown\n([\s\S]*?)````/.exec(readFileSync(inPackage("docs/github-actions.md"), "utf8"));
  const github = await GitHub.of(new Project({ "skill.md": source }));
  const { id, summary } = await github.dispatch({ name: "Ada" });
  expect(summary).toContain("Greet Ada?");
  expect((await github.dispatch({ run_id: id, answer: "confirm=yes" })).summary).toContain("Hello, Ada");
});

test("a scheduled run takes the defaults", async () => {
  const frontmatter = "inputs:\n  draft: { type: boolean, default: true }";
  const { github } = await hosted(
    `${effect("one")}\noutput { draft: inputs.draft }`,
    frontmatter,
    "--schedule",
    "0 6 * * 1",
  );
  expect((await github.onSchedule()).outputs.draft).toBe("true");
});

test("a re-run goes on where the job failed, and one after success does nothing", async () => {
  const { project, github } = await hosted([effect("one"), effect("two", UNTIL_MENDED)].join("\n"));
  const first = await github.dispatch();
  expect(first.failedAt).toBe("Run");
  project.write("../mended", "");
  const second = await first.rerun();
  const third = await second.rerun();
  expect([second.failedAt, third.failedAt, third.outputs.status]).toEqual([undefined, undefined, "success"]);
  expect(effectsOf(project)).toEqual(["one", "two", "two"]);
});

test("a job that lacked a secret can be re-run once it is set", async () => {
  const { project, github } = await hosted(effect("one"), "secrets: [DEPLOY_KEY]");
  const first = await github.dispatch();
  expect(first.log).toContain("needs DEPLOY_KEY");
  github.secrets.DEPLOY_KEY = "hunter2-hunter2";
  expect((await first.rerun()).failedAt).toBeUndefined();
  expect(effectsOf(project)).toEqual(["one"]);
});

test("a gate is answered by a dispatch with the run's ID, and a re-run repeats no order", async () => {
  const workflow = [effect("one"), GATE, effect("two", UNTIL_MENDED), "output { name: inputs.name }"].join("\n");
  const { project, github } = await hosted(workflow, "inputs:\n  name: { type: string, default: other }");
  const first = await github.dispatch({ name: "Ada" });
  expect(first.outputs.status).toBe("halted_on_input");
  expect(first.summary).toContain(`gh workflow run skill.yml --ref main -f run_id=${first.id} -f answer=`);
  const second = await github.dispatch({ run_id: first.id, answer: "confirm=yes", flags: "--rerun one" });
  project.write("../mended", "");
  expect((await second.rerun()).outputs).toMatchObject({ run_id: first.id, name: "Ada" });
  // The first job's own entry is no longer the newest.
  expect((await first.rerun()).outputs.status).toBe("success");
  expect(effectsOf(project)).toEqual(["one", "one", "two", "two"]);
});

test("the next job names what commands left in the last one's checkout", async () => {
  const work = effect("one", '; touch "##[error]x" made.txt; git commit -q --allow-empty -m more');
  const { github } = await hosted([work, GATE].join("\n"));
  const first = await github.dispatch();
  const { log } = await github.dispatch({ run_id: first.id, answer: "confirm=yes" });
  expect(first.log).not.toContain("::warning");
  expect(log).toMatch(/^::warning title=A fresh checkout.*\n- ## \[error\]x\n- commit \w+\n- made.txt\n(?!- )/m);
});

test("a public repository saves no run as it is, unless it was built to", async () => {
  for (const [flags, effects] of [
    [[], []],
    [["--no-encrypt"], ["one"]],
  ]) {
    const { project, github } = await hosted(effect("one"), "", ...flags);
    github.visibility = "public";
    const { log } = await github.dispatch();
    expect(log.includes("::error title=The saved run would be public")).toBe(flags.length === 0);
    expect([effectsOf(project), github.cache.length]).toEqual([effects, effects.length]);
  }
});

test("with --encrypt, the cache is of no use without the key", async () => {
  const workflow = [effect("one"), GATE, effect("two", '; test -z "$(git status --porcelain .wfc)"')].join("\n");
  const { project, github } = await hosted(workflow, "artifacts: out", "--encrypt", "RUNS_KEY");
  github.visibility = "public";
  expect((await github.dispatch()).log).toContain("Set the secret RUNS_KEY");
  github.secrets.RUNS_KEY = "right key";
  const first = await github.dispatch();
  expect(first.log).not.toContain("::warning");
  const [{ folder }] = github.cache;
  const archive = ".wfc/runs/.jobs/runs.tar.gpg";
  expect(readdirSync(folder, { recursive: true })).toEqual([".wfc", ".wfc/runs", ".wfc/runs/.jobs", archive]);
  expect(readFileSync(`${folder}/${archive}`, "latin1")).not.toContain("Ship?");

  github.secrets.RUNS_KEY = "wrong key";
  const answer = { run_id: first.id, answer: "confirm=yes" };
  expect((await github.dispatch(answer)).log).toContain("::error title=Wrong key");
  github.secrets.RUNS_KEY = "right key";
  const last = await github.dispatch(answer);
  expect(last.failedAt, last.log).toBeUndefined();
  expect(effectsOf(project)).toEqual(["one", "two"]);
});

describe("no effect repeats", () => {
  const workflow = [effect("one"), GATE, effect("two")].join("\n");
  const CHECK = "Check that no step will repeat";

  test("if the saved run is gone, or on another branch", async () => {
    const { project, github } = await hosted(workflow);
    const first = await github.dispatch();
    github.ref = "other";
    expect((await github.dispatch({ run_id: first.id, answer: "confirm=yes" })).failedAt).toBe(CHECK);
    [github.ref, github.cache] = ["main", []];
    const second = await first.rerun();
    expect(second.log).toContain("::error title=No saved run");
    expect((await second.rerun()).failedAt).toBe(CHECK);
    expect(effectsOf(project)).toEqual(["one"]);
  });

  test("if a runner dies before it saves, until a person forces it", async () => {
    const { project, github } = await hosted(workflow);
    const answer = { run_id: (await github.dispatch()).id, answer: "confirm=yes" };
    const lost = await github.dispatch(answer, { diesAfter: "Run" });
    expect((await lost.rerun()).log).toContain("::error title=A job was lost");
    expect((await github.dispatch(answer)).failedAt).toBe(CHECK);
    expect(effectsOf(project)).toEqual(["one", "two"]);
    expect((await github.dispatch({ ...answer, force: true })).failedAt).toBeUndefined();
  });

  test("if the cache takes nothing", async () => {
    const { project, github } = await hosted(workflow);
    const answer = { run_id: (await github.dispatch()).id, answer: "confirm=yes" };
    expect((await github.dispatch(answer, { cacheIsFull: true })).failedAt).toBe("Claim the run (confirm)");
    expect(effectsOf(project)).toEqual(["one"]);
  });
});

describe("a run goes on in a second job, with what its agent changed, from", () => {
  const WORK = 'echo one >> "$ROOT/effects"; echo made > made.txt';
  const NEED = 'test -e made.txt && test -e "$ROOT/mended"';
  const FORMATS = {
    ".flowai-workflow/demo/workflow.yaml": `name: demo
version: "1"
defaults: { max_retries: 1 }
nodes:
  one: { type: agent, label: One, prompt: Work. }
  two: { type: agent, label: Two, prompt: Go on., inputs: [one] }`,
    "workflows/demo.json":
      '{"name": "demo", "steps": [{"id": "one", "prompt": "Work."}, {"id": "two", "prompt": "Go on."}]}',
    "demo.flow.yaml": `version: "0.1.0"
name: demo
steps:
  - { id: one, type: agent, cli: claude, instruction: Work. }
  - { id: two, type: deterministic, command: '${NEED}', dependsOn: [one] }`,
    "demo.flow.ts": `import { flow } from "@relayflows/surface";
export default flow("demo", async (f) => {
  await f.agent("one", { task: "Work.", cli: "claude" });
  await f.run('${NEED}');
  f.done("success");
});`,
  };

  test.each(Object.entries(FORMATS))("%s", async (file, text) => {
    const project = new Project({ [file]: text });
    standIn(project, [WORK, `${NEED} || exit 1`]);
    const github = await GitHub.of(project, file);
    const first = await github.dispatch();
    expect(first.outputs?.status, first.log).toBe("halted_on_error");
    project.write("../mended", "");
    const second = await first.rerun();
    expect(second.outputs?.status, second.log).toBe("success");
    expect(effectsOf(project)).toEqual(["one"]);
    expect(project.read("../installed")).toMatch(/^(install --global @anthropic-ai\/claude-code@.*\n){2}$/);
  });
});
