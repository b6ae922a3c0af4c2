// `WFC_SEED=7 WFC_RUNS=500 npx vitest run import/markdown` searches further than the committed size.
import { cpSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { commentsOf } from "../../src/frontends/comments.js";
import { writeDocument } from "../../src/frontends/runeflow/write/document.js";
import { inPackage } from "../../src/package-root.js";
import { checkFile } from "../../src/pipeline/compile.js";
import { plainIr } from "../support/ir.js";
import { exits, outputsOf, Project, skill } from "../support/project.js";
import { FIXTURES, randomWorkflows } from "../support/random-workflow.js";

const seed = Number(process.env.WFC_SEED ?? 1);
const numRuns = Number(process.env.WFC_RUNS ?? 40);

async function read(path) {
  const { typed, included, diagnostics } = await checkFile(path);
  const errors = diagnostics.list().filter(({ severity }) => severity === "error");
  expect(errors.map(({ message, span }) => `${message}\n${span.source.text}`)).toEqual([]);
  return { workflow: typed.workflow, included };
}

/** An input that is not declared is refused, whatever the schema says. */
const comparable = ({ inputs, ...rest }) => ({
  ...plainIr(rest),
  inputs: inputs.json.properties ?? {},
  required: inputs.json.required ?? [],
});

/** Goes through the IR even for Markdown, which `wfc import` itself would keep as it was written. */
async function expectRoundTrip(project, { workflow, included }) {
  const out = project.at("written.md");
  const text = writeDocument({
    workflow,
    included,
    out,
    comments: commentsOf(workflow),
    lose: undefined,
  });
  project.write("written.md", text);
  expect(comparable((await read(out)).workflow), text).toEqual(comparable(workflow));
}

describe("the IR survives being written as Markdown", () => {
  test("generated workflows", { timeout: numRuns * 1000 }, async () => {
    const project = new Project(FIXTURES.files);
    for (const markdown of randomWorkflows(seed, numRuns)) {
      // A variable is a text, so a number there is read back as one.
      project.write("skill.md", markdown.replace(/(env: \{ A: )"\{\{ ([\d.]+) \}\}"/g, "$1$2"));
      await expectRoundTrip(project, await read(project.at("skill.md")));
    }
  });

  test.each(["flowai/.flowai-workflow/fix-bug", "relayflows/repair.flow.yaml", "runner/workflows/changelog.json"])(
    "the example %s",
    async (file) => {
      const project = new Project();
      cpSync(inPackage("examples"), project.dir, { recursive: true });
      await expectRoundTrip(project, await read(project.at(file)));
    },
  );

  test("odd texts, in every place that holds one", { timeout: numRuns * 1000 }, async () => {
    const pieces = [
      ..."\n\n  \t\"'\\#:,-{}[]|`=é\r\0\u2028",
      "{{",
      "}}",
      "```",
      "<!--",
      "---",
      ":::",
      "inputs.a",
      "item",
      "true",
      "1.0",
      "step x {",
      "a",
    ];
    const odd = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 6 }).map((parts) => parts.join(""));
    const project = new Project({ "skill.md": skill("inputs:\n  a: string", "step s type=agent {\n  prompt: x\n}") });
    const { workflow, included } = await read(project.at("skill.md"));
    const { span } = workflow;
    const literal = (value) => ({ kind: "literal", value, span });
    const input = {
      kind: "member",
      object: { kind: "variable", name: "inputs", span },
      name: { text: "a", span },
      span,
    };
    const property = fc.asyncProperty(odd, odd, (one, two) => {
      const template = { kind: "template", parts: [one, input, two], span };
      const entries = [literal(one), template, { kind: "array", items: [literal(two), template], span }];
      const step = {
        ...workflow.steps[0],
        id: `s${one}`,
        label: two,
        prompt: template,
        systemPrompt: literal(one),
        input: {
          kind: "object",
          entries: entries.map((value, index) => ({ key: { text: two + index, span }, value })),
          span,
        },
        extraArgs: [one, two],
        skipIf: { kind: "binary", operator: "==", left: template, right: literal(one), span },
        verify: [{ kind: "contains", text: literal(two), label: one, span }],
      };
      const constants = { [one]: two, list: [one, { two }] };
      return expectRoundTrip(project, {
        included,
        workflow: { ...workflow, description: `a${two}`, constants, steps: [step] },
      });
    });
    await fc.assert(property, { seed, numRuns: numRuns * 10, includeErrorInReport: true });
  });
});

const FLOWAI = `# About the whole.
name: demo
version: "1"
defaults: { worktree_disabled: true, model: sonnet }
nodes:
  # About the plan.
  plan:
    type: agent
    label: Make a plan
    system_prompt: '{{file("roles/planner.md")}}'
    prompt: |
      Plan.
      # No comment.
  build:
    type: agent
    label: Build it
    inputs: [plan] # Inside.
    prompt: Build {{input.plan}}/plan.md in {{node_dir}}.
`;

test("labels become headings, comments and includes stay, and shared settings stand once", async () => {
  const project = new Project({ "workflow.yaml": FLOWAI, "roles/planner.md": "You plan." });
  exits(0, await project.wfc("import", "workflow.yaml", "-o", "out/skill.md"));
  const text = project.read("out/skill.md");
  expect(text).toMatch(/^---\n# About the whole\.\nname: demo\n/);
  expect(text).toContain("## Make a plan\n\n```runeflow\n# About the plan.\nstep plan ");
  expect(text).toMatch(/step build .*\n {2}# Inside\.\n/);
  expect(text).toContain("  prompt: |\n    Plan.\n    # No comment.\n");
  expect(text).toContain('file("../roles/planner.md")');
  expect(text).toContain('Build {{ folder("plan") }}/plan.md in {{ folder() }}.');
  expect(text.match(/model: sonnet/g)).toHaveLength(1);
  expect(exits(0, await project.wfc("import", "out/skill.md", "-o", "out/again.md")).stderr).toBe(
    "Wrote out/again.md.\n",
  );
  expect(project.read("out/again.md")).toBe(text);
});

test("comments find their way back from Markdown", async () => {
  const project = new Project({ "workflow.yaml": FLOWAI, "roles/planner.md": "You plan." });
  exits(0, await project.wfc("import", "workflow.yaml", "-o", "skill.md"));
  const { stdout } = exits(0, await project.wfc("import", "skill.md", "--to", "flowai"));
  expect(stdout).toMatch(
    /^# About the whole\.\n[\s\S]* {2}# About the plan\.\n {2}plan:[\s\S]*build:\n[\s\S]*# Inside\./,
  );
  expect(stdout.match(/No comment/g)).toHaveLength(1);
});

test("a skill's folder stands for it, and a skill may quote a workflow", async () => {
  const prose = "Write this:\n\n````markdown\n```runeflow\nstep a type=cli {}\n```\n````";
  const { stdout } = exits(0, await new Project({ "plan/SKILL.md": prose }).wfc("import", "plan"));
  expect(stdout).toContain(`${prose}\n\n\`\`\`runeflow\nstep follow type=agent`);
});

test("a gate's choices keep their places, even if one is repeated", async () => {
  const gate = "  ask: { type: human, label: Ask, question: Which?, options: [a, a, b] }\n";
  const project = new Project({ ".flowai-workflow/workflow.yaml": FLOWAI + gate, "roles/planner.md": "You plan." });
  await expectRoundTrip(project, await read(project.at(".flowai-workflow")));
});

test("a runner step's skill stays a file of its own", async () => {
  const steps = [{ id: "a", skill: "review", prompt: "Review." }];
  const project = new Project({
    "workflows/a.json": JSON.stringify({ name: "a", steps }),
    "skills/review/SKILL.md": "Read.",
  });
  expect(exits(0, await project.wfc("import", "workflows/a.json")).stdout).toContain('file("skills/review/SKILL.md")');
});

test("a limit that wfc cannot enforce is kept all the same", async () => {
  const step = "{ id: a, type: agent, cli: claude, instruction: Go., permissions: { networkAllowlist: [a.test] } }";
  const project = new Project({ "a.flow.yaml": `version: 0.1.0\nsteps: [${step}]\n` });
  exits(0, await project.wfc("import", "a.flow.yaml", "-o", "a.md"));
  expect(exits(0, await project.wfc("import", "a.md", "--to", "relayflows")).stdout).toMatch(
    /networkAllowlist:.*a\.test/s,
  );
  expect(exits(1, await project.wfc("import", "a.md", "--to", "flowai")).stderr).toContain(
    "allowed hosts of `a` cannot",
  );
});

test("Markdown keeps its text when it moves, and its paths follow", async () => {
  const steps = [
    'import blocks from "./blocks.md"',
    "step one type=block block=echo",
    "# A comment.",
    "step two type=call {\n  workflow: callee.md\n  with: { who: \"{{ file('who.txt') }}\" }\n}",
    "output {\n  line: steps.two.line\n}",
  ];
  const project = new Project({
    "in/skill.md": skill("", steps.join("\n")),
    "in/blocks.md": skill("", "block echo type=cli {\n  command: echo\n}"),
    "in/callee.md": FIXTURES.files["callee.md"],
    "in/who.txt": "you",
  });
  exits(0, await project.wfc("import", "in/skill.md", "-o", "skill.md"));
  expect(project.read("skill.md").replaceAll("in/", "")).toBe(project.read("in/skill.md").replace("./", ""));
  exits(0, await project.wfc("build", "skill.md"));
  expect(outputsOf(await project.run())).toEqual({ line: "hi you" });
});

test.each(["\n```", ""])("a plain skill hands its prose to one agent step, commands and all (%j)", async (closer) => {
  const prose = `# Tidy\n\nRun this {{ when }} asked:\n\n\`\`\`sh\nrm -r build${closer}`;
  const project = new Project({
    "SKILL.md": `\ufeff---\nname: tidy\nlicense: MIT\n---\n${prose}\n`.replaceAll("\n", "\r\n"),
  });
  expect(exits(0, await project.wfc("import", "SKILL.md", "-o", "tidy.md")).stderr).toBe("Wrote tidy.md.\n");
  expect(project.read("tidy.md")).toContain(prose);
  const { workflow } = await read(project.at("tidy.md"));
  expect(workflow.name).toBe("tidy");
  expect(workflow.steps.map(({ kind, prompt }) => [kind, prompt.parts[0]])).toEqual([["agent", `${prose}\n\n`]]);
});

describe("a plain skill", () => {
  async function adopt(frontmatter, files = {}) {
    const project = new Project({ "skills/tidy/SKILL.md": `---\n${frontmatter}\n---\nTidy up.\n`, ...files });
    exits(0, await project.wfc("import", "skills/tidy/SKILL.md", "-o", "tidy.md"));
    return (await read(project.at("tidy.md"))).workflow;
  }

  test.each([
    "description: Use when: asked\nargument-hint: [file] [style]\nmetadata:\n  tags: [a]",
    "description: Use when:\n  asked\nglobs: **/*.ts\ntitle: `tidy`'s",
    '{ name: tidy, description: "Use when: asked" }',
  ])("may have frontmatter as agents accept it: %j", async (frontmatter) => {
    expect((await adopt(frontmatter)).description).toBe("Use when: asked");
  });

  test.each(["Read, Bash(git add:*)", "Read Bash(git add:*)", "\n  - Read\n  - Bash(git add:*)"])(
    "keeps its allowed tools: %j",
    async (tools) => {
      const { steps } = await adopt(`allowed-tools: ${tools}`);
      expect(steps[0]).toMatchObject({ allowedTools: { value: ["Read", "Bash(git add:*)"] } });
    },
  );

  test("tells the agent where its files are, if it has any", async () => {
    const promptOf = async (files) => JSON.stringify(plainIr((await adopt("name: tidy", files)).steps));
    expect(await promptOf({ "skills/tidy/scripts/sort.sh": "sort" })).toContain("are in skills/tidy/.");
    expect(await promptOf({})).not.toContain("are in");
  });
});

describe("the command", () => {
  const files = { "workflow.yaml": FLOWAI, "roles/planner.md": "You plan.", "notes.md": "Mine." };

  test("prints the result if there is no -o", async () => {
    const { stdout } = exits(0, await new Project(files).wfc("import", "workflow.yaml"));
    expect(stdout).toContain('file("roles/planner.md")');
  });

  test("replaces a file only with --force, and never one of the workflow's", async () => {
    const project = new Project(files);
    expect(exits(2, await project.wfc("import", "workflow.yaml", "-o", "notes.md")).stderr).toContain("--force");
    exits(2, await project.wfc("import", "workflow.yaml", "-o", "roles/planner.md", "--force"));
    expect([project.read("notes.md"), project.read("roles/planner.md")]).toEqual(["Mine.", "You plan."]);
    exits(0, await project.wfc("import", "workflow.yaml", "-o", "notes.md", "--force"));
    expect(project.read("notes.md")).toContain("name: demo");
  });

  test("refuses an output that would be read as settings", async () => {
    const run = await new Project(files).wfc("import", "workflow.yaml", "--to", "relayflows", "-o", "flows.json");
    expect(exits(2, run).stderr).toContain("settings");
  });

  test("refuses an output that would be read as another format", async () => {
    expect(exits(2, await new Project(files).wfc("import", "workflow.yaml", "-o", "b.yaml")).stderr).toContain("--to");
  });

  test.each([
    ["a workflow with errors", skill("", "step a type=cli {\n  command: echo {{ inputs.nope }}\n}"), "nope"],
    [
      "a folder that no step has",
      skill("", 'step a type=cli {\n  command: ls {{ folder("b") }}\n}'),
      "No step `b` has",
    ],
    ["a fence with the wrong tag", "```runflow\nstep a type=cli {\n  command: echo\n}\n```\n", "not tagged"],
  ])("refuses %s with the checker's words", async (_, text, words) => {
    const project = new Project({ "skill.md": text });
    expect(exits(1, await project.wfc("import", "skill.md", "-o", "out.md")).stderr).toContain(words);
    expect(project.exists("out.md")).toBe(false);
  });
});
