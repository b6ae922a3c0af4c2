import { chmodSync, renameSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { isQuotaNotice } from "../../runtime-lib/agents/quota.js";
import { declare, expectClean, expectMarked, fenced } from "../support/checking.js";
import { compile, typeErrors } from "../support/compile.js";
import { exits, outputsOf, Project, skill } from "../support/project.js";
import { cli, everythingIn, isAlive, log, r1, recordsOf } from "../support/runs.js";
import { agent, callsOf, crash, HANG, withAgent } from "./stand-in.js";

const OUTPUT = "output { result: steps.a }";
const MISS_ONCE = ["continuations: 1", "verify: [{ contains: fixed }]"];
const event = (fields: object) => `said=1; echo '${JSON.stringify({ session_id: "s1", ...fields })}'`;
const ERROR = event({ type: "result", subtype: "success", is_error: true, result: "API Error: 400" });

describe("command lines", () => {
  const COMMON = ["model: m", "system_prompt: Be terse.", "args: [--extra, '1']", ...MISS_ONCE];
  const talk = async (...keys: string[]) => {
    const project = await withAgent(agent("a", ...COMMON, ...keys) + OUTPUT, ["say no", "say fixed"]);
    expect(outputsOf(await r1(project)).result).toEqual({ summary: "fixed", artifacts: [] });
    return { project, calls: callsOf(project) };
  };

  test("claude", async () => {
    const tools = ['allowed_tools: [Read, "Bash(git *)"]', "disallowed_tools: [Edit]"];
    const { calls } = await talk("effort: minimal", "subagent: rev", "max_turns: 3", ...tools);
    const stream = "-p --output-format stream-json --verbose";
    const limits =
      "--effort low --permission-mode acceptEdits --allowedTools Read,Bash(git *) --tools Read,Bash --strict-mcp-config --disallowedTools Edit --max-turns 3 --extra 1";
    expect(calls.map(({ line }) => line)).toEqual([
      `${stream} --model m --agent rev --append-system-prompt Be terse. ${limits}`,
      `${stream} --resume s1 ${limits}`,
    ]);
    expect(calls[0].stdin).toBe("Do a.");
    expect(calls[1].stdin).toMatch(/^Validation failed \(continuation 1\/1\):\n- .*fixed.*\nFix these\.$/);
  });

  test("codex, whose tokens add up over a conversation", async () => {
    const { project, calls } = await talk("cli: codex", "effort: high", "price: { input: 1000, output: 0 }");
    const flags =
      'exec --json --skip-git-repo-check --model m --config model_reasoning_effort="high" --sandbox workspace-write --config approval_policy="never" --extra 1';
    expect(calls.map(({ line }) => line)).toEqual([`${flags} -`, `${flags} resume s1 -`]);
    expect([calls[0].stdin, calls[1].stdin.includes("terse")]).toEqual(["Be terse.\n\nDo a.", false]);
    const call = { input_tokens: 100, output_tokens: 20, usd: 0.1 };
    expect(recordsOf(project).filter(({ type }) => type === "spend")).toMatchObject([call, call]);
  });

  test("opencode", async () => {
    const { calls } = await talk("cli: opencode", "effort: high", "permission_mode: plan", "allowed_tools: [Read]");
    expect(calls[0].line).toMatch(/^run --format json --dir .*project --title wfc --model m --variant high --extra 1$/);
    expect(calls[1].line).toMatch(/--session s1 .*--variant high/);
    const permission = { "*": "deny", read: "allow", edit: "deny", bash: "deny" };
    expect(JSON.parse(calls[0].env.OPENCODE_CONFIG_CONTENT)).toEqual({ permission, agent: { build: { permission } } });
  });

  test("cursor", async () => {
    const { calls } = await talk("cli: cursor", "permission_mode: bypassPermissions");
    expect(calls[0].line).toBe("-p --output-format stream-json --trust --model m --force --extra 1 Be terse.\n\nDo a.");
    expect(calls[1].line).toMatch(/--trust --resume s1 --force --extra 1 Validation failed/);
  });

  test("a conversation from elsewhere still gets the step's model and system prompt", async () => {
    const { calls } = await talk("conversation: old");
    expect(calls[0]).toMatchObject({
      line: expect.stringContaining("--resume old --model m"),
      stdin: "Be terse.\n\nDo a.",
    });
  });
});

test("input, summaries, cwd, env, program and a CLI that an input chooses", async () => {
  const project = await withAgent(
    agent("a", "cli: inputs.cli") +
      agent("b", "summaries: true", "input: { n: 1 }", "cwd: sub", "env: { WHO: me }", "program: ../mine") +
      "output { result: steps.b }",
    ["say first", "echo $WHO > who"],
    { frontmatter: "inputs:\n  cli: { enum: [claude, codex] }", files: { "sub/keep": "" } },
  );
  renameSync(project.at("../bin/claude"), project.at("../mine"));
  expect(outputsOf(await r1(project, "--cli", "codex")).result.artifacts).toEqual(["who"]);
  expect(project.read("sub/who")).toBe("me\n");
  expect(callsOf(project)[1].stdin).toBe('# Steps finished so far\n\n- a: first\n\nDo b.\n\ninput:\n{"n":1}');
});

test("an answer that breaks the schema is a miss", async () => {
  const project = await withAgent(agent("a", "schema: { n: number }", "continuations: 1") + OUTPUT, [
    "say 'Sure!'",
    event({ type: "result", result: "", structured_output: { n: 4 } }),
  ]);
  expect(outputsOf(await r1(project)).result).toEqual({ n: 4 });
  expect(callsOf(project)[1].stdin).toContain("not JSON");
});

test("a retry starts a new conversation, and is told what missed", async () => {
  const project = await withAgent(agent("a", "retry: 1", "verify: [{ wrote: x, label: report }]"), ["", "touch x"]);
  exits(0, await r1(project));
  expect(callsOf(project)[1].line).not.toContain("--resume");
  expect(callsOf(project)[1].stdin).toMatch(/^Do a\.[\s\S]*\[report\]/);
});

test("restarts repeat a failed call, or with `on: crash` only one that a signal ended", async () => {
  const steps = agent("a", "restarts: { times: 1, delay: 1 }") + agent("b", "restarts: { times: 5, on: crash }");
  const project = await withAgent(steps, [ERROR, "", "kill -9 $$", ERROR]);
  exits(1, await r1(project));
  expect(callsOf(project).map(({ stdin }) => stdin)).toEqual(["Do a.", "Do a.", "Do b.", "Do b."]);
});

test("a question is posted once, even across a crash, and its reply is the next prompt", async () => {
  const denial = { tool_name: "AskUserQuestion", tool_input: { questions: [{ question: "Which?" }] } };
  const project = await withAgent(
    agent("a", "questions: { ask: ./ask, check: ./check, source: s.md, exclude_login: bot, poll: 1, timeout: 1m }"),
    [event({ type: "result", result: "", permission_denials: [denial] }), ""],
    { files: { ask: '#!/bin/sh\necho "$@" >> ../asked\n', check: `#!/bin/sh\n${HANG}\necho " $9 \${10} "\n` } },
  );
  for (const script of ["ask", "check"]) chmodSync(project.at(script), 0o755);
  await crash(project);
  exits(0, await r1(project));
  expect(project.lines("../asked")).toEqual([expect.stringMatching(/s\.md .* --question-json {"question":"Which\?"}/)]);
  expect(callsOf(project).map(({ stdin }) => stdin)).toEqual(["Do a.", "--exclude-login bot"]);
});

describe("an agent that exits with 0", () => {
  test.each([
    ["an error result", ERROR, "API Error: 400"],
    ["no result", "said=1; echo 'Please log in'", "Please log in"],
    ["a quota notice", `say "You've hit your limit · resets 3pm"`, "out of quota: You've hit your limit"],
  ])("after %s has failed, and runs again on resume", async (_, turn, message) => {
    const project = await withAgent(agent("a") + log("later"), [turn, ""]);
    expect(exits(1, await r1(project)).stderr).toContain(message);
    expect(project.exists("log")).toBe(false);
    exits(0, await r1(project));
    expect([callsOf(project).length, project.lines("log")]).toEqual([2, ["later"]]);
  });

  test.each([
    "Claude AI usage limit reached|1767225600",
    "Claude usage limit reached. Your limit will reset at 3pm.",
    "5-hour limit reached ∙ resets 3pm",
    "You’re out of extra usage · resets 7pm",
    "You've hit your usage limit. Upgrade to Pro.",
    "You exceeded your current quota, please check your plan.",
    "Credit balance is too low",
    "Your credit balance is too low to access the API.",
  ])("is out of quota if it says: %s", (said) => expect(isQuotaNotice(said)).toBe(true));

  test.each([
    "Added the usage limit reached banner.",
    "Quota exceeded errors are now retried.",
    '"Usage limit reached" is now shown in red.',
    "You have reached the limit of three retries in config.ts, so I raised it.",
    "Done. Users now see: You've hit your limit.",
  ])("has answered if it says: %s", (said) => expect(isQuotaNotice(said)).toBe(false));
});

test.each(["claude", "git"])("a missing %s is refused before anything runs", async (program) => {
  const project = await withAgent(log("first") + agent("a"), [""]);
  rmSync(project.at(`../bin/${program}`));
  expect(exits(2, await r1(project)).stderr).toContain(program);
  expect([project.exists("log"), project.exists(".wfc")]).toEqual([false, false]);
});

test("a setting that a CLI cannot honour draws a diagnostic", async () => {
  const marked = [
    agent("a", "cli: codex", "max_turns: «3»", "allowed_tools: «[Read]»", "subagent: «rev»"),
    agent("b", "cli: opencode", 'disallowed_tools: «["Bash(rm *)"]»'),
    agent("c", "cli: cursor", "effort: «high»", "questions: «{ ask: a, check: c }»"),
    agent("d", "cli: inputs.cli", "permission_mode: «plan»"),
  ];
  await expectMarked("setting-not-honoured", fenced(marked.join(""), "inputs:\n  cli: { enum: [claude, wrapper] }"));
  const limited = declare("step «a» type=llm", "prompt: Hi.", "schema: { ok: boolean }", "llm: { max_tokens: 9 }");
  await expectMarked("setting-not-honoured", fenced(limited));
  await expectMarked("invalid-value", fenced(agent("a", "cli: cursor", "permission_mode: «acceptEdits»")));
  await expectClean(fenced(agent("a", "cli: cursor") + agent("b", "cli: codex", "allowed_tools: []")));
});

describe("no process is left", () => {
  test("after a timeout", async () => {
    const project = await withAgent(agent("a", "timeout: 1s"), [HANG]);
    expect(exits(1, await r1(project)).stderr).toContain("Timed out");
    expect(project.exists("../hung") && isAlive(project, "../hung")).toBe(false);
  });

  test("after a signal", async () => {
    const project = await withAgent(agent("a"), [HANG]);
    exits(143, await crash(project, "SIGTERM"));
    expect(isAlive(project, "../hung")).toBe(false);
  });
});

test("a secret is in no transcript, log or message", async () => {
  const project = await withAgent(
    agent("a", "folder: a", 'input: "{{ secrets.PASS }}"', ...MISS_ONCE),
    ['say "It is $PASS"'],
    {
      frontmatter: "secrets: [PASS]",
    },
  );
  project.env.PASS = "open-sesame";
  const { stderr } = exits(1, await r1(project, "--verbose"));
  expect(callsOf(project)[0].stdin).toContain("open-sesame");
  expect(project.read(".wfc/runs/r1/transcripts/a.jsonl")).toContain("<secret PASS>");
  expect(stderr + everythingIn(project, ".wfc")).not.toContain("open-sesame");
});

test("a budget is checked before each continuation", async () => {
  const keys = ["cli: opencode", "continuations: 9", "verify: [{ contains: never }]", "budget: { max_usd: 0.3 }"];
  const project = await withAgent(agent("a", ...keys), [""]);
  expect(exits(1, await r1(project)).stderr).toContain("budget");
  expect(callsOf(project)).toHaveLength(2);
});

test.each(["retry", "reset"])("a crash between two calls repeats neither, with recovery: %s", async (recovery) => {
  const verify = `verify:\n  - command: |\n      ${HANG}; test -e two`;
  const project = await withAgent(agent("a", `recovery: ${recovery}`, "continuations: 1", verify) + OUTPUT, [
    "touch one",
    "touch two",
  ]);
  await crash(project);
  expect(outputsOf(await r1(project)).result.artifacts).toEqual(["one", "two"]);
  expect(callsOf(project).map(({ line }) => line.includes("--resume s1"))).toEqual([false, true]);
});

test("the program for agents passes tsc --strict", async () => {
  const steps = [
    agent("a", "cli: inputs.cli", "model: inputs.model", "conversation: inputs.model", "schema: { n?: number }"),
    agent("b", "effort: max", "subagent: rev", "permission_mode: plan", "allowed_tools: [Read]", "max_turns: 2"),
    agent("c", "allowed_paths: [src/]", "committed_paths: ['*.md']", "exclusive: [db]", "recovery: reset"),
    agent("d", "questions: { ask: a, check: c, source: '{{ steps.c.summary }}' }", "restarts: { times: 1, on: crash }"),
    agent("e", "each: steps.d.artifacts", "cwd: item", "env: { N: steps.a.n }", "folder: e", "input: steps.a"),
    declare("step f type=llm", "prompt: Hi.", "schema: [string]", "llm: { provider: claude-cli }"),
    cli("g", "true", "recovery=reset"),
  ];
  const frontmatter = "inputs:\n  cli: { enum: [claude, codex] }\n  model?: string\nworktree: true\ncheckpoint: s.json";
  const project = new Project({ "skill.md": skill(frontmatter, steps.join("")) });
  await compile(project, "skill.md", "skill.ts");
  expect(await typeErrors(project)).toBe("");
});

test("a budget in dollars stops a CLI without a price that an input has chosen, and no other", async () => {
  const frontmatter = "inputs: { cli: { enum: [claude, cursor] } }";
  const project = await withAgent(agent("a", "cli: inputs.cli"), [""], { frontmatter });
  expect(exits(1, await project.run("--cli", "cursor", "--budget", "1")).stderr).toContain("price");
  expect(callsOf(project)).toHaveLength(0);
  exits(0, await project.run("--cli", "claude", "--budget", "1"));
  exits(0, await project.run("--cli", "cursor"));
});
