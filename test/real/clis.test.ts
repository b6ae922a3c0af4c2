import { chmodSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { declare } from "../support/checking.js";
import { exits, outputsOf, type Project } from "../support/project.js";
import { r1, recordsOf } from "../support/runs.js";
import { afterTool, type Cli, calls, MODELS, on, says, withRealAgents, writes } from "./real-agents.js";

const work = (cli: Cli, ...keys: string[]) =>
  `${declare("step work type=agent", `cli: ${cli}`, `model: ${MODELS[cli]}`, "prompt: BEGIN the work.", ...keys)}
output { result: steps.work }`;

const spending = (project: Project) => recordsOf(project).filter(({ type }) => type === "spend");

describe.each(["claude", "codex", "opencode"] as const)("%s", (cli) => {
  test("writes a file, misses a check, goes on in the same conversation and passes", async () => {
    const { project, requests } = await withRealAgents(
      work(cli, "effort: low", "system_prompt: Be TERSE.", "continuations: 1", "verify: [{ file_exists: b.txt }]"),
      [afterTool(), on("Validation failed", writes(cli, "b.txt")), on("BEGIN", writes(cli, "a.txt"))],
    );
    expect(outputsOf(await r1(project)).result).toEqual({ summary: "done", artifacts: ["a.txt", "b.txt"] });
    expect(project.read("b.txt")).toBe("hi\n");
    expect(requests).toHaveLength(4);
    for (const { body } of requests) {
      expect(body.includes("BEGIN the work."), "the prompt").toBe(true);
      expect(body.includes("Be TERSE."), "the system prompt").toBe(true);
      expect(/ffort":"low"/.test(body), "the effort").toBe(true);
      expect(JSON.parse(body).model).toBe(MODELS[cli].replace("mock/", ""));
    }
    // Each call is charged for its own two requests, whatever the CLI adds up.
    const usd = cli === "codex" ? spending(project)[0].usd : 0.0012;
    const call = { input_tokens: 200, output_tokens: 40, usd: expect.closeTo(usd, 6) };
    expect(spending(project)).toMatchObject([call, call]);
    expect(usd).toBeGreaterThan(0);
  });

  test("gives structured output", async () => {
    const answer = { verdict: "good", notes: ["a"] };
    const response = cli === "claude" ? calls("StructuredOutput", answer) : says(JSON.stringify(answer));
    const { project, requests } = await withRealAgents(work(cli, "schema: { verdict: string, notes: [string] }"), [
      afterTool(),
      on("BEGIN", response),
    ]);
    expect(outputsOf(await r1(project)).result).toEqual(answer);
    expect(requests[0].body.includes("verdict")).toBe(true);
  });

  test("fails on an error of the API, with its message", async () => {
    const error = { error: { message: "bad thing", type: "invalid_request_error" }, status: 400 };
    const { project } = await withRealAgents(work(cli), [on("BEGIN", error)]);
    expect(exits(1, await r1(project)).stderr).toContain("bad thing");
  });

  test.each(["permission_mode: plan", "allowed_tools: []"])("cannot write with %s", async (key) => {
    const { project, requests } = await withRealAgents(work(cli, key), [
      afterTool(),
      on("BEGIN", writes(cli, "a.txt")),
    ]);
    await r1(project);
    expect([requests.length > 0, project.exists("a.txt")]).toEqual([true, false]);
  });

  test("can write to the run's artifacts from a worktree", async () => {
    const fixtures = [afterTool(), on("BEGIN", writes(cli, "../notes/a.txt"))];
    const { project } = await withRealAgents(work(cli, "folder: notes"), fixtures, "worktree: true");
    exits(0, await r1(project));
    expect(project.read(".wfc/runs/r1/artifacts/notes/a.txt")).toBe("hi\n");
  });

  test("asks a question, and gets the reply", async () => {
    const question = { question: "Which colour?" };
    const ask = {
      claude: calls("mcp__hitl__request_human_input", question),
      codex: calls("mcp__hitl/request_human_input", question),
      opencode: calls("hitl_request_human_input", question),
    }[cli];
    const { project, requests } = await withRealAgents(
      work(cli, "questions: { ask: ./ask, check: ./check, poll: 10 }"),
      [on("MAUVE", says("painted")), afterTool("guessed"), on("BEGIN", ask)],
    );
    project.write("ask", '#!/bin/sh\necho "$@" >> ../asked\n');
    project.write("check", "#!/bin/sh\necho MAUVE\n");
    for (const script of ["ask", "check"]) chmodSync(project.at(script), 0o755);
    expect(outputsOf(await r1(project)).result.summary).toBe("painted");
    expect(requests[0].body.includes("request_human_input"), "the tool is offered").toBe(true);
    expect(project.lines("../asked")).toEqual([expect.stringContaining('"question":"Which colour?"')]);
    expect(requests.at(-1)?.body.includes("BEGIN the work.")).toBe(true);
  });
});

describe.each(["claude", "opencode"] as const)("%s", (cli) => {
  const offered = async (...keys: string[]) => {
    const { project, requests } = await withRealAgents(work(cli, ...keys), [on("BEGIN", says("done"))]);
    exits(0, await r1(project));
    return requests[0].tools.map((tool) => tool.toLowerCase()).sort();
  };

  test("is offered only the allowed tools", async () => {
    expect(await offered("allowed_tools: [Read, Bash]")).toEqual(["bash", "read"]);
  });

  test("is not offered a disallowed tool", async () => {
    const tools = await offered("disallowed_tools: [Bash]");
    expect([tools.includes("read"), tools.includes("bash")]).toEqual([true, false]);
  });
});

test("opencode: a subagent's own permissions do not lift the step's", async () => {
  const { project, requests } = await withRealAgents(work("opencode", "subagent: reviewer", "allowed_tools: [Read]"), [
    on("BEGIN", says("done")),
  ]);
  exits(0, await r1(project));
  expect([requests[0].body.includes("REVIEWER"), requests[0].tools]).toEqual([true, ["read"]]);
});

test("claude: fails at its turn limit", async () => {
  const { project, requests } = await withRealAgents(work("claude", "max_turns: 2"), [
    { match: { toolName: "Read" }, response: calls("Read", { file_path: "skill.md" }) },
  ]);
  expect(exits(1, await r1(project)).stderr).toMatch(/maximum number of turns/);
  expect(requests).toHaveLength(2);
});

test("claude: a tool that it was refused is reported", async () => {
  const { project } = await withRealAgents(work("claude", "permission_mode: default"), [
    afterTool(),
    on("BEGIN", writes("claude", "a.txt")),
  ]);
  expect(exits(0, await r1(project)).stderr).toContain("was refused the use of Write");
  expect(project.exists("a.txt")).toBe(false);
});

test("the claude-cli provider answers a model step, with no tool that acts", async () => {
  const { project, requests } = await withRealAgents(
    `${declare("step pick type=llm", "prompt: BEGIN a list.", "schema: [string]")}output { list: steps.pick }`,
    [afterTool(), on("BEGIN", calls("StructuredOutput", { result: ["a", "b"] }))],
    "llm: { provider: claude-cli, model: claude-sonnet-4-6 }",
  );
  expect(outputsOf(await r1(project))).toEqual({ list: ["a", "b"] });
  expect([requests[0].tools, requests[0].body.includes("Guidance.")]).toEqual([["StructuredOutput"], true]);
});
