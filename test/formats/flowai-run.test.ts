import { cpSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { compile, typeErrors } from "../support/compile.js";
import { exits } from "../support/project.js";
import { awaiting } from "../support/runs.js";
import { agent, FILE, Flow, FOLDER, flagIn, flow, logs, RUN } from "./flowai-support.js";

const script = (body: string) => `#!/bin/sh\n${body}\n`;
const verdict = (file: string, passesAt: number) =>
  `DO v=FAIL; test {{loop.iteration}} = ${passesAt} && v='"PASS"'; printf '%s\\r\\n' --- "verdict: $v" --- > {{node_dir}}/${file}`;
const loop = (nodes: object, more = {}) => ({
  ...{ type: "loop", label: "Repeat", condition_node: "verify", condition_field: "verdict", exit_value: "PASS" },
  ...{ nodes, ...more },
});

describe("the order of a run", () => {
  test("goes by level and ID, between prepare_command and the post nodes, as --dry-run, --skip and --only say", async () => {
    const project = await flow({
      defaults: { prepare_command: "echo prepare{{node_dir}} {{run_id}} >> log" },
      nodes: {
        a: logs("a", { inputs: ["z"] }),
        z: logs("z"),
        nodes: logs("nodes"),
        first: logs("first", { run_always: true, inputs: ["second", "a"] }),
        second: agent("FAIL", { run_on: "success" }),
        never: logs("never", { run_on: "failure" }),
      },
    });
    expect(exits(0, await project.run("--dry-run")).stdout).toMatch(/nodes \(agent.*z \(.*a \(.*second.*first/s);
    expect(project.git("status", "--porcelain")).toBe("");
    exits(0, await project.begin());
    expect(project.lines("log")).toEqual(["prepare r1", "nodes", "z", "a", "first"]);
    expect(project.statuses()).toMatchObject({ a: "completed", second: "failed", never: "skipped" });

    project.write("log", "");
    exits(0, await project.run("--run-id", "r2", "--only", "a,z", "--skip", "z", "-q", "--prompt", "unread"));
    expect(project.lines("log")).toEqual(["prepare r2", "a"]);
    expect(exits(2, await project.run("--skip", "frist")).stderr).toContain("first");
  });

  test("a failure stops it, runs the failure script and post nodes, and can be resumed", async () => {
    const project = await flow(
      {
        defaults: { prepare_command: "test -e ready", on_failure_script: "on failure.sh" },
        nodes: {
          a: logs("a", { before: "echo {{env.UNSET}}", settings: { on_error: "continue" } }),
          b: logs("b", { inputs: ["a"], before: "test -e mended" }),
          c: logs("c", { inputs: ["b"] }),
          post: logs("post", { run_on: "always" }),
          won: agent("Work.", { run_on: "success" }),
        },
      },
      { "on failure.sh": script("echo script >> log; exit 1") },
    );
    exits(1, await project.begin());
    expect(project.lines("log")).toEqual([]);
    project.write("ready", "");
    exits(1, await project.run("--resume"));
    expect(project.statuses()).toEqual({ a: "failed", b: "failed", c: "pending", post: "completed", won: "skipped" });
    project.write("mended", "");
    exits(0, await project.run("--resume"));
    expect(project.lines("log")).toEqual(["script", "post", "b", "c", "post"]);
  });

  test("max_parallel lets nodes run together", async () => {
    const meets = (own: string, other: string) => agent(`DO touch ${own}; ${awaiting(`test -e ${other}`)}`);
    const defaults = { max_parallel: 2, timeout_seconds: 4 };
    exits(0, await (await flow({ defaults, nodes: { a: meets("a", "b"), b: meets("b", "a") } })).begin());
  });
});

describe("templates", () => {
  test("read arguments, variables, folders and files, and keep values data", async () => {
    const project = await flow(
      {
        env: { A: "top", B: "top", C: "top", D: "top" },
        phases: { plan: ["a.1"] },
        nodes: {
          "a.1": agent("DO echo late > {{node_dir}}/note; cp tool {{node_dir}}", {
            before: "printf %s {{ args.my-topic }} > topic",
            after: "{{node_dir}}/tool",
          }),
          b: agent(
            '{{env.A}} {{env.B}} {{env.C}} {{env.D}} {{env.LANG}} {{args.prompt}} {{file("{{input.a.1}}/note")}}DO echo $A $B $C $D > env',
            { inputs: ["a.1"], env: { A: "node" }, system_prompt: '{{flow_file("role.md")}} {{file("rules.md")}}' },
          ),
          c: agent("{{env.UNSET}}", { inputs: ["b"] }),
        },
      },
      {
        [`${FOLDER}/role.md`]: "{{role}}",
        "rules.md": "rules",
        ".env": "B=file\nC='file'\n",
        tool: script("touch ran"),
      },
    );
    expect(exits(2, await project.run()).stderr).toMatch(/my-topic/);
    const topic = "$(touch x); 'tea'";
    const flags = ["--my-topic", topic, "--prompt", "hi", "--env", "A=flag", "--env", "B=flag"];
    expect(exits(1, await project.begin(...flags)).stderr).toContain("UNSET");
    const [, second, third] = project.calls();
    expect(second?.prompt).toContain("node flag file top C.UTF-8 hi late\n");
    expect(flagIn(second, "--append-system-prompt")).toBe("{{role}} rules");
    expect([third, project.read("topic"), project.read("env")]).toEqual([undefined, topic, "node flag file top\n"]);
    expect([project.exists(`${RUN}/plan/a.1/stream.log`), project.exists("ran")]).toEqual([true, true]);
  });
});

describe("agents", () => {
  test("inherit from the loop and the defaults", async () => {
    const project = await flow({
      defaults: {
        ...{ model: "big", effort: "low", permission_mode: "plan", disallowed_tools: ["Bash"] },
        ...{ budget: { max_turns: 7 }, runtime_args: { "--a": "1", "--b": "", "--c": "3" } },
      },
      nodes: {
        a: agent("Work.", { agent: "critic" }),
        fix: loop(
          { verify: agent(verdict("v.md", 0), { model: "", runtime_args: { "--c": "4" } }) },
          { effort: "high", allowed_tools: ["Read", "Edit"], budget: { max_usd: 1 }, runtime_args: { "--a": null } },
        ),
      },
    });
    exits(0, await project.begin());
    const flags = "model effort permission-mode agent allowedTools disallowedTools max-turns a b c".split(" ");
    expect(project.calls().map((call) => flags.map((flag) => flagIn(call, `--${flag}`) ?? "-").join(" "))).toEqual([
      "big low plan critic - Bash 7 1 --c 3",
      "- high plan - Read,Edit - - - --c 4",
    ]);
  });

  test("are told every rule that they missed, and their hooks run once", async () => {
    const path = "{{node_dir}}/r.md";
    const validate = [
      { type: "file_exists", path },
      { type: "file_not_empty", path },
      { type: "contains_section", path, value: "Scope" },
      { type: "frontmatter_field", path, field: "state", allowed: ["ok"] },
      { type: "artifact", path, sections: ["Risks"], fields: ["state"] },
      { type: "custom_script", path: `echo 3 tests fail | tr 3 4; test -e ${path}` },
    ];
    const prompt = `LATER printf '%s\\n' --- 'state: ok' --- '# Scope' '## Risks ahead' > ${path}`;
    const hooks = { before: "echo before >> log", after: "echo after >> log" };
    const project = await flow({ nodes: { a: agent(prompt, { validate, ...hooks }) } });
    exits(0, await project.begin());
    const [first, second] = project.calls();
    expect(second?.resumed).toBe(first?.session);
    for (const text of ["1/3", "4 tests fail", ...validate.map(({ type }) => `[${type}]`)])
      expect(second?.prompt).toContain(text);
    expect(project.lines("log")).toEqual(["before", "after"]);
  });

  test("retries, continuations and time all run out", async () => {
    const project = await flow({
      defaults: { on_error: "continue", retry_delay_seconds: 0 },
      nodes: {
        a: agent("FAIL", { settings: { max_retries: 2 } }),
        b: agent("Idle.", { settings: { max_continuations: 1 }, validate: [{ type: "file_exists", path: "x" }] }),
        c: agent("Idle.", { settings: { timeout_seconds: 0.1 }, before: "sleep 20" }),
      },
    });
    exits(0, await project.begin());
    expect([project.calls().length, project.statuses()]).toEqual([5, { a: "failed", b: "failed", c: "failed" }]);
  });

  test("a change outside allowed_paths is not forgiven in the next round", async () => {
    const allowed_paths = ["app/[id]/{a,b}(1)+!.ts", "docs/**.md"];
    const project = await flow({
      defaults: { max_continuations: 1 },
      nodes: {
        a: agent("DO mkdir -p 'app/[id]' docs/x/y; touch 'app/[id]/{a,b}(1)+!.ts' docs/a.md docs/x/y/.b.md", {
          allowed_paths,
        }),
        b: agent("DO touch docs/stray.txt {{node_dir}}/fine", { allowed_paths }),
      },
    });
    expect(exits(1, await project.begin()).stderr).toMatch(/scope_check.*: docs\/stray\.txt\n/);
    expect([project.calls().length, project.statuses()]).toEqual([3, { a: "completed", b: "failed" }]);
  });

  test("budgets are strict, and count all that was spent", async () => {
    const project = await flow({
      nodes: {
        a: agent("Work.", { budget: { max_usd: 0.25 } }),
        b: agent("Work.", { budget: { max_usd: 0.2 }, settings: { on_error: "continue" } }),
        post: logs("post", { run_on: "failure" }),
      },
    });
    expect(exits(1, await project.begin("--budget", "0.4")).stderr).toMatch(/budget of the run/);
    expect(project.statuses()).toEqual({ a: "completed", b: "failed", post: "completed" });
    exits(0, await project.run("--budget", "0.5"));
  });

  test("questions go through the scripts, and a resume does not ask again", async () => {
    const hitl = { ask_script: "./ask", check_script: "./check", poll_interval: 0.01, exclude_login: "bot" };
    const project = await flow(
      {
        defaults: { hitl: { ...hitl, artifact_source: "{{input.z}}/spec.md" } },
        nodes: { a: agent("ASK Tea?\nASK Milk?"), z: { type: "merge", label: "Last" } },
      },
      {
        ask: script('echo "$@" >> asked'),
        check: script(
          `echo "$@" > checked; test -e reply || { cp ${RUN}/state.json polled; kill $PPID; exit 1; }; cat reply`,
        ),
      },
    );
    exits(143, await project.begin());
    expect(project.statuses().a).toBe("waiting");
    expect(JSON.parse(project.read("polled")).nodes.a.status).toBe("waiting");
    project.write("reply", " Yes \n");
    exits(0, await project.run("--resume"));
    const common = `--run-dir ${project.at(RUN)} --artifact-source ${RUN}/z/spec.md --run-id r1 --node-id a`;
    expect(project.lines("asked")).toEqual(
      ["Tea?", "Milk?"].map((q) => `${common} --question-json {"question":"${q}"}`),
    );
    expect(project.lines("checked")).toEqual([`${common} --exclude-login bot`]);
    expect(project.calls().map(({ prompt }) => prompt.trim())).toEqual(["ASK Tea?\nASK Milk?", "Yes", "Yes"]);
  });
});

describe("loops, merges and people", () => {
  test("a loop reads this round's verdict, and fails at max_iterations", async () => {
    const project = await flow({
      nodes: {
        a: loop({ verify: agent(verdict("{{loop.iteration}}.md", 1)) }, { after: "echo after >> log" }),
        b: loop(
          { verify: agent(`DO rm -f {{node_dir}}/*.md; echo '{"verdict": 1}' > {{node_dir}}/condition.json`) },
          { max_iterations: 2 },
        ),
      },
    });
    expect(exits(1, await project.begin()).stderr).toMatch(/2 rounds/);
    expect([project.calls().length, project.lines("log")]).toEqual([4, ["after"]]);
    expect(project.exists(`${RUN}/logs/verify-iter-1.json`)).toBe(true);
  });

  test("a body keeps its nodes' types and phases, and a resume goes on in the same round", async () => {
    const validate = [{ type: "frontmatter_field", path: "{{node_dir}}/v.md", field: "verdict" }];
    const decoy = "DO printf '%s\\n' --- 'verdict: PASS' --- > {{node_dir}}/a.md";
    const project = await flow({
      nodes: {
        fix: loop({
          verify: agent(`${verdict("v.md", 1)}\n${decoy}`, { phase: "qa", validate }),
          both: { type: "merge", label: "Both", inputs: ["verify"], after: "echo {{loop.iteration}} >> log" },
          ask: { type: "human", label: "Ask", inputs: ["both"], question: "Round {{loop.iteration}}?" },
        }),
      },
    });
    expect(exits(3, await project.begin("--answer", "fix[0]/ask=on")).stderr).toContain("Round 1?");
    exits(0, await project.run("--resume", "--answer", "fix[1]/ask= fine "));
    expect(project.lines("log")).toEqual(["0", "1"]);
    expect(project.read(`${RUN}/both/verify/v.md`)).toBe(project.read(`${RUN}/qa/verify/v.md`));
    expect(project.read(`${RUN}/ask/response.txt`)).toBe("fine\n");
  });

  test("a person picks an option or its number, and on_error does not cancel an abort", async () => {
    const review = { type: "human", label: "Review", question: "Good?", options: ["yes", "no"], abort_on: ["no"] };
    const project = await flow({
      defaults: { on_error: "continue" },
      nodes: { review, next: logs("next", { inputs: ["review"] }) },
    });
    exits(2, await project.begin("--answer", "review=2abc"));
    exits(1, await project.begin("--answer", "review=2"));
    expect([project.read(`${RUN}/review/response.txt`), project.lines("log")]).toEqual(["no\n", []]);
  });

  test("on_error covers a loop that runs out, but not an abort inside it", async () => {
    const ask = { type: "human", label: "Ask", inputs: ["v"], question: "Good?", abort_on: ["no"] };
    const v = agent("DO printf -- '---\\nf: bad\\n---\\n' > {{node_dir}}/v.md");
    const until = { condition_node: "v", condition_field: "f", exit_value: "ok", max_iterations: 1 };
    const fix = { type: "loop", label: "Fix", ...until, settings: { on_error: "continue" }, nodes: { v, ask } };
    const project = await flow({ nodes: { fix, next: logs("next", { inputs: ["fix"] }) } });
    exits(1, await project.begin("--answer", "fix[0]/ask=no"));
    expect(project.lines("log")).toEqual([]);
    exits(0, await project.run("--resume", "--answer", "fix[0]/ask=yes"));
    expect(project.statuses()).toMatchObject({ fix: "failed", next: "completed" });
  });
});

describe("worktrees", () => {
  const defaults = { worktree_disabled: false };

  test("start from origin's default branch with the ignored files, and lose nothing", async () => {
    const project = await flow(
      {
        defaults,
        nodes: {
          a: agent("DO ls -A > {{node_dir}}/seen; echo theirs > notes.txt", {
            validate: [{ type: "file_exists", path: "notes.txt" }],
          }),
        },
      },
      { ".env": "MY_TOKEN=hunter2hunter2\n" },
    );
    project.git("branch", "-m", "trunk");
    project.git("clone", "-q", "--bare", ".", "../origin.git");
    project.git("remote", "add", "origin", `${project.root}/origin.git`);
    project.write("unpushed", "");
    project.commit("Local work");
    exits(0, await project.begin("--env", "OTHER_TOKEN=hunter3hunter3"));
    const seen = project.lines(`${RUN}/a/seen`);
    expect([seen.includes(".env"), seen.includes("unpushed")]).toEqual([true, false]);
    expect(project.git("show", "flowai/run-r1-orphan-rescue:notes.txt")).toBe("theirs\n");
    expect([project.exists(`${RUN}/worktree`), project.git("status", "--porcelain")]).toEqual([false, ""]);
    expect(project.read(`${RUN}/state.json`)).not.toContain("hunter");
  });

  test("are kept after a failure, such as uncommitted memory, and a resume needs them", async () => {
    const project = await flow({
      defaults: { ...defaults, memory_paths: ["agent-*.md"] },
      nodes: { a: agent("DO echo learnt > agent-a.md", { memory_commit_deferred: true }), b: agent("Idle.") },
    });
    expect(exits(1, await project.begin()).stderr).toContain("agent-a.md");
    expect(project.statuses()).toEqual({ a: "completed", b: "failed" });
    expect(exits(0, await project.wfc("check", ".")).stderr).toContain("1 workflow");
    project.git("worktree", "move", `${RUN}/worktree`, "../away");
    expect(exits(2, await project.run("--resume")).stderr).toContain("worktree");
    project.git("-C", "../away", "add", "-A");
    project.git("-C", "../away", "commit", "-qm", "Remember");
    project.git("worktree", "move", "../away", `${RUN}/worktree`);
    exits(0, await project.run("--resume"));
    expect(project.calls()).toHaveLength(3);
  });
});

test("a folder builds to the same script from anywhere, and can be called", async () => {
  const project = await flow({ nodes: { a: logs("{{args.topic}}") } });
  await compile(project, project.at(FILE), "first.mjs");
  await project.build(FOLDER);
  expect(project.read("skill.mjs")).toBe(project.read("first.mjs"));
  project.write(
    "skill.md",
    `\`\`\`runeflow\nstep sub type=call {\n  workflow: ${FOLDER}\n  with: { topic: tea }\n}\n\`\`\`\n`,
  );
  await compile(project, project.at("skill.md"));
  exits(0, await project.run());
  expect(project.lines("log")).toEqual(["tea"]);
});

test("the example has no warning, and its program passes tsc --strict", async () => {
  const project = new Flow();
  cpSync(inPackage("examples", "flowai"), project.dir, { recursive: true });
  expect(exits(0, await project.wfc("check", ".")).stderr).toContain("No problems in 1 workflow");
  await compile(project, project.at(".flowai-workflow/fix-bug"), "fix-bug.ts");
  expect(await typeErrors(project)).toBe("");
});
