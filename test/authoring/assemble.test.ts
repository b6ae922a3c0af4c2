import { expect, test } from "vitest";
import { OPENAI, serveModel } from "../support/model-server.js";
import { exits, outputsOf, Project, skill } from "../support/project.js";
import { cli, gate, log } from "../support/runs.js";

const ask = (id: string, prompt: string, ...more: string[]) =>
  `step ${id} type=llm {\n  prompt: "${prompt}"\n  schema: { title: string }\n${more.map((line) => `  ${line}\n`).join("")}}\n`;

async function projectOf(workflow: string, frontmatter = "") {
  const project = new Project({ "skill.md": skill(`${OPENAI}\n${frontmatter}`, workflow, "Keep it short.") });
  const requests = await serveModel(project, () => ({ title: "Earlier" }));
  const assemble = (...flags: string[]) => project.wfc("assemble", "skill.md", ...flags);
  return { project, requests, assemble };
}

test("the context holds the docs, the prompt, the input and the schema, and nothing after the target runs", async () => {
  const { project, requests, assemble } = await projectOf(
    cli("diff", "printf '%s' \"a $MY_TOKEN\"") +
      ask("first", "Start") +
      ask("draft", "Improve {{ steps.first.title }}", "input: { diff: steps.diff.stdout }", "before: touch hook") +
      log("publish") +
      log("tidy", "run_on=always"),
  );
  project.env.MY_TOKEN = "hunter2-hunter2";
  expect(exits(0, await assemble("--step", "draft")).stdout).toMatchInlineSnapshot(`
    "## Guidance

    Keep it short.

    ## Your task

    Improve Earlier

    ## Input

    \`\`\`json
    {"diff":"a <secret MY_TOKEN>"}
    \`\`\`

    ## Output schema

    Answer with JSON alone, matching this JSON Schema.

    \`\`\`json
    {"type":"object","properties":{"title":{"type":"string"}},"required":["title"]}
    \`\`\`
    "
  `);
  expect([requests.length, project.exists("log"), project.exists("hook")]).toEqual([1, false, false]);
  const { ran, notes } = outputsOf(await assemble("--step", "draft", "--format", "json"));
  expect(notes).toEqual(["The step first ran, and spent tokens."]);
  expect(ran).toEqual([
    { path: "diff", kind: "shell" },
    { path: "first", kind: "llm" },
  ]);
  expect(exits(2, await project.wfc("resume", "skill.md")).stderr).toContain("There is no run");
});

test("no key is needed where no model is asked", async () => {
  const { project, assemble } = await projectOf(log("before") + ask("draft", "Write") + ask("later", "More"));
  delete project.env.OPENAI_API_KEY;
  expect(exits(0, await assemble("--step", "draft")).stdout).toContain("Write");
  expect(exits(2, await assemble("--step", "later")).stderr).toContain("OPENAI_API_KEY");
  expect(project.lines("log")).toEqual(["before"]);
});

test("a target that is passed over stops the run all the same", async () => {
  const workflow = log("before") + ask("draft", "Write", "skip_if: inputs.quick") + log("publish");
  const { project, assemble } = await projectOf(workflow, "inputs:\n  quick: boolean");
  expect(exits(1, await assemble("--step", "draft", "--quick")).stderr).toContain("does not come to draft");
  expect(project.lines("log")).toEqual(["before"]);
});

test("in a graph only what the target needs runs, and an item is named by its path", async () => {
  const { project, requests, assemble } = await projectOf(
    "parallel all {\n  steps: [beside, needed, draft]\n}\n" +
      log("beside") +
      log("needed") +
      ask("draft", "On {{ item }}", "needs: [needed]", "each: [a, b, c]"),
  );
  expect(outputsOf(await assemble("--step", "draft[1]", "--format", "json")).prompt).toBe("On b");
  expect([project.lines("log"), requests]).toEqual([["needed"], []]);
});

test("a gate before the target waits, and the hint goes on with the same assembly", async () => {
  const { project, assemble } = await projectOf(log("before") + gate() + ask("draft", "Said {{ steps.gate.answer }}"));
  const { stderr } = exits(3, await assemble("--step", "draft", "-o", "context.md", "--run-id", "a1"));
  expect(stderr).toContain("wfc assemble skill.md --step draft --output context.md");
  exits(0, await assemble("--step", "draft", "-o", "context.md", "--resume", "a1", "--answer", "gate=go"));
  expect(project.read("context.md")).toContain("Said go");
  expect(project.lines("log")).toEqual(["before"]);
});

test.for([
  [["--step", "drfat"], "Did you mean draft?"],
  [["--step", "before"], "has no prompt. Its model and agent steps are: draft."],
  [[], "--step"],
  [["--step", "draft", "-o", "skill.md"], "is part of the workflow"],
] as const)("%j is refused before anything runs", async ([flags, cause]) => {
  const { project, assemble } = await projectOf(log("before") + ask("draft", "Write"));
  expect(exits(2, await assemble(...flags)).stderr).toContain(cause);
  expect(project.exists("log")).toBe(false);
});

test("the context does not replace a file that the workflow includes", async () => {
  const { project, assemble } = await projectOf(ask("draft", "{{ file('notes.md') }}"));
  project.write("notes.md", "My notes");
  expect(exits(2, await assemble("--step", "draft", "-o", "notes.md")).stderr).toContain("is part of the workflow");
  expect(project.read("notes.md")).toBe("My notes");
});

test("only the steps before the target need their code", async () => {
  const own = "llm: { provider: ours, model: m }";
  const charge = "step charge type=tool {\n  tool: shop.charge\n  out: { id: string }\n}\n";
  const { project, assemble } = await projectOf(log("before") + ask("draft", "Go", own) + charge + ask("last", "End"));
  expect(exits(1, await assemble("--step", "last")).stderr).toContain("cannot build the tool `shop.charge`");
  expect(project.exists("log")).toBe(false);
  const { stdout, stderr } = exits(0, await assemble("--step", "draft"));
  expect(stdout).toContain("## Your task\n\nGo");
  expect(stderr).toMatch(/✓ before .*\nDone /);
});

test("a clean-up's agent is not needed where no step could fail before the target", async () => {
  const tidy = "step tidy type=agent run_on=always {\n  cli: codex\n  prompt: Tidy up.\n}\n";
  const { assemble } = await projectOf(ask("draft", "Go") + tidy);
  exits(0, await assemble("--step", "draft"));
});

test("a server or an account that only later steps use needs no key", async () => {
  const later = (id: string, tool: string) => `step ${id} type=tool {\n  tool: ${tool}\n  out: object\n}\n`;
  const { assemble } = await projectOf(
    log("before") + ask("draft", "Go") + later("post", "mcp.chat.post") + later("file", "composio.github.create_issue"),
    "composio: { toolkits: [github] }\nmcp_servers:\n  chat: { command: no-such-program }",
  );
  exits(0, await assemble("--step", "draft"));
});

test("`wfc runs prune` removes the assemblies that have ended, and none that waits or keeps a user's file", async () => {
  const { project, assemble } = await projectOf(ask("early", "Write") + gate() + ask("late", "More"));
  for (const id of ["done", "keeper"]) exits(0, await assemble("--step", "early", "--run-id", id));
  exits(3, await assemble("--step", "late", "--run-id", "waiting"));
  project.write(".wfc/assemblies/keeper/discarded/1.patch", "");
  const prune = async (...flags: string[]) => exits(0, await project.wfc("runs", "prune", ...flags)).stdout;
  expect(await prune()).toBe("");
  expect(await prune("--older-than", "0", "--runs-dir", "elsewhere")).toBe("");
  expect(await prune("--older-than", "0")).toBe("done\n");
  const left = ["done", "keeper", "waiting"].filter((id) => project.exists(`.wfc/assemblies/${id}`));
  expect(left).toEqual(["keeper", "waiting"]);
});

test.each([
  ["worktree", ""],
  ["artifacts/worktree", "folder: notes"],
])("`wfc runs prune` keeps an assembly for as long as it has its %s", async (path, setting) => {
  const steps = cli("work", "echo done > work", "", setting) + ask("draft", "Write");
  const { project, assemble } = await projectOf(steps, "worktree: true");
  project.commit("Begin");
  exits(0, await assemble("--step", "draft", "--run-id", "a"));
  const prune = async () => exits(0, await project.wfc("runs", "prune", "--older-than", "0")).stdout;
  expect(await prune()).toBe("");
  expect(project.lines(`.wfc/assemblies/a/${path}/work`)).toEqual(["done"]);
  project.git("worktree", "remove", "--force", `.wfc/assemblies/a/${path}`);
  expect(await prune()).toBe("a\n");
});
