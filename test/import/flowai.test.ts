import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { positionOf } from "../../src/diagnostics/position.js";
import { WRITERS } from "../../src/frontends/writers.js";
import { checkFile } from "../../src/pipeline/compile.js";
import { convertFile } from "../../src/pipeline/convert.js";
import { compile } from "../support/compile.js";
import { plainIr } from "../support/ir.js";
import { exits, Project, skill } from "../support/project.js";
import { flowaiWorkflow, INCLUDED, oddText } from "../support/random-flowai.js";

const FILE = ".flowai-workflow/demo/workflow.yaml";
const OUT = ".flowai-workflow/demo/back.yaml";

const problemsOf = (diagnostics) =>
  diagnostics
    .list()
    .filter(({ severity }) => severity === "error")
    .map(({ code, message }) => `${code}: ${message}`);

async function irOf(project: Project, file: string) {
  const { typed, diagnostics } = await checkFile(project.at(file));
  expect(problemsOf(diagnostics), project.read(file)).toEqual([]);
  return plainIr(typed.workflow);
}

/** Writes the result, if there is one. Each loss is given as `line: what`. */
async function convert(project: Project, file: string, { to = "flowai", out = OUT, lossy = false } = {}) {
  const { text, diagnostics } = await convertFile(project.at(file), await WRITERS[to](), project.at(out), { lossy });
  if (text !== undefined) project.write(out, text);
  const losses = diagnostics
    .list()
    .filter(({ code, severity }) => code === "lost-in-conversion" || severity === "error")
    .map(
      ({ span, message }) => `${positionOf(span.source, span.start).line}: ${message.split(/ cannot be| is lost/)[0]}`,
    );
  return { text, losses };
}

async function expectRoundTrip(project: Project, file = FILE): Promise<string> {
  const { text, losses } = await convert(project, file);
  expect(losses, project.read(file)).toEqual([]);
  expect(await irOf(project, OUT)).toEqual(await irOf(project, FILE));
  return text;
}

const RELEASE = `# Ships a release.

name: release
version: "1"

defaults:
  max_parallel: 2
  model: sonnet
  max_retries: 1
  prepare_command: echo {{args.tag}} > tag
  on_failure_script: ./undo it.sh
  memory_paths: [memory/*.md]
  hitl:
    ask_script: ask.sh
    check_script: check.sh
    artifact_source: "{{input.notes}}/notes.md"
    poll_interval: 5
    timeout: 600

env:
  CHANNEL: stable

phases:
  plan: [notes]

nodes:
  # First, the words.
  notes:
    type: agent
    label: Notes
    runtime_args:
      --add-dir: docs
      --bare: ""
    env:
      TONE: dry; short
    before: echo {{env.TONE}} {{env.CHANNEL}}
    system_prompt: '{{flow_file("role.md")}}'
    prompt: |
      Describe {{args.tag}}
      in {{node_dir}}/notes.md.
    validate:
      - type: contains_section
        path: "{{node_dir}}/notes.md"
        value: Changes

  # Until the critic is content.
  polish:
    type: loop
    label: Polish
    inputs: [notes]
    condition_node: critic
    condition_field: verdict
    exit_value: "true"
    max_iterations: 4
    nodes:
      edit:
        type: agent
        label: Edit
        inputs: [notes]
        memory_commit_deferred: true
        allowed_paths: [docs/(new)/**]
        prompt: Round {{loop.iteration}} of {{input.notes}}, after {{run_dir}}/critic.

      critic:
        type: agent
        label: Critic
        inputs: [edit]
        model: opus
        budget:
          max_usd: 2
        settings:
          on_error: continue
        prompt: Judge {{input.edit}}.

  bundle:
    type: merge
    label: Bundle
    inputs: [notes, polish]

  approve:
    type: human
    label: Approve
    inputs: [bundle]
    question: Ship {{input.bundle}}?
    options: ["yes", "no"]
    abort_on: ["no"]

  report:
    type: agent
    label: Report
    inputs: [approve]
    run_on: always
    prompt: Report {{input.approve}}/response.txt of {{run_id}}.
`;

const release = () => new Project({ [FILE]: RELEASE, ".flowai-workflow/demo/role.md": "Keep {{braces}}.\n" });

describe("from flowai", () => {
  test("a tidy file comes back as it was", async () => {
    const unquoted = (text: string) => text.replace(/["'\\]/g, "");
    expect(unquoted(await expectRoundTrip(release()))).toBe(unquoted(RELEASE));
  });

  test("it survives Markdown", async () => {
    const project = release();
    await convert(project, FILE, { to: "runeflow", out: "release.md" });
    await expectRoundTrip(project, "release.md");
  });

  test("included files are named from the new place", async () => {
    const { text } = await convert(release(), FILE, { out: ".flowai-workflow/other/workflow.yaml" });
    expect(text).toContain('{{file(".flowai-workflow/demo/role.md")}}');
  });

  test("a worktree cannot move to the project's root", async () => {
    const project = release();
    project.git("init");
    expect((await convert(project, FILE, { out: "workflow.yaml" })).losses).toContain("1: The workflow's worktree");
  });

  test("generated workflows keep their IR, also through Markdown", { timeout: 120_000 }, async () => {
    const project = new Project(INCLUDED);
    const keepsIr = fc.asyncProperty(flowaiWorkflow, async (workflow) => {
      project.write(FILE, stringify(workflow, { defaultStringType: "QUOTE_DOUBLE", doubleQuotedAsJSON: true }));
      const once = await expectRoundTrip(project);
      await convert(project, FILE, { to: "runeflow", out: "demo.md" });
      await expectRoundTrip(project, "demo.md");
      project.write(FILE, once);
      expect((await convert(project, FILE)).text).toBe(once);
    });
    await fc.assert(keepsIr, { seed: 7, numRuns: 60, endOnFailure: true });
  });
});

const markdown = (frontmatter: string, workflow: string) => new Project({ "skill.md": skill(frontmatter, workflow) });
const agent = (id: string, more = "") => `step ${id} type=agent {\n  prompt: Do it.\n${more && `  ${more}\n`}}\n`;

describe("from other formats", () => {
  test("order becomes inputs, and flowai's defaults are switched off", async () => {
    const project = markdown(
      "inputs:\n  topic: string\nconst:\n  tone: dry",
      `step first type=agent {\n  prompt: "Write on {{ inputs.topic }}, {{ const.tone }}."\n}
      parallel both {\n  steps: [left, right]\n}\n${agent("left")}${agent("right")}${agent("logs")}`,
    );
    const { text, losses } = await convert(project, "skill.md");
    expect(losses).toEqual([]);
    expect(text).toContain("prompt: Write on {{args.topic}}, dry.");
    const { steps, worktree } = await irOf(project, OUT);
    expect(worktree).toBeUndefined();
    expect(steps[0].concurrency.value).toBe(2);
    const needs = steps[0].steps.map(({ id, needs = [] }) => [id, ...needs.map(({ text }) => text)].join(" "));
    expect(needs).toEqual(["first", "left first", "right first", "logs-node left right"]);
    for (const step of steps[0].steps) {
      expect(step).toMatchObject({ continuations: 0, timeoutMs: 24 * 86_400_000 });
      expect(step.restarts).toBeUndefined();
    }
  });

  test("any prompt stays the text that it was", { timeout: 120_000 }, async () => {
    const project = new Project();
    const braces = fc.constantFrom("{{", "}}", "{", "{{run_id}}", '{{file("', '")}}', "{{ env.WFC_BRACES }}");
    const prompts = fc.array(fc.oneof(braces, oddText), { minLength: 1 }).map((pieces) => pieces.join(""));
    const staysText = fc.asyncProperty(prompts, async (prompt) => {
      const steps = [{ id: "only", type: "agent", cli: "claude", instruction: prompt }];
      project.write("spec.flow.json", JSON.stringify({ version: "0.1.0", name: "odd", steps }));
      await convert(project, "spec.flow.json", { lossy: true });
      expect((await irOf(project, OUT)).steps[0].steps[0].prompt).toEqual({ text: [prompt] });
    });
    await fc.assert(staysText, { seed: 7, numRuns: 60, endOnFailure: true });
  });

  test("fixed values and braces in a command stay data", async () => {
    const project = markdown(
      'const:\n  name: "a; touch hacked"',
      `step ask type=human_input {\n  prompt: Go?\n  after: printf '%s\\n' {{ const.name }} '{{ "{{" }}run_id}}' > log\n}`,
    );
    expect((await convert(project, "skill.md")).losses).toEqual([]);
    await compile(project, OUT);
    exits(0, await project.run("--answer", "ask=yes"));
    expect(project.lines("log")).toEqual(["a; touch hacked", "{{run_id}}"]);
  });

  const UNFIT = [
    "inputs:\n  count: integer\nbudget: { max_usd: 5 }",
    `step plan type=agent {
  prompt: "Plan {{ inputs.count }}."
  effort: max
  allowed_paths: ["src/{a,b}/**"]
}
step build type=cli {
  command: make
}
step ask type=human_input {
  prompt: "Is {{ steps.build.stdout }} good?"
  default: no
}
step ship type=agent {
  skip_if: steps.ask.answer == "no"
  prompt: Ship.
  cwd: dist
}`,
  ] as const;

  test("all that does not fit is refused at its line", async () => {
    const { text, losses } = await convert(markdown(...UNFIT), "skill.md");
    expect(text).toBeUndefined();
    expect(losses).toEqual([
      "1: The budget's limit on dollars",
      "4: The type of the input `count`",
      "11: The glob `src/{a,b}/**` of `plan`",
      "13: The effort of `plan`",
      "16: The command step `build`",
      "20: The value `steps.build.stdout`",
      "21: The default answer of `ask`",
      "24: The skip condition of `ship`",
      "26: The working folder of `ship`",
    ]);
  });

  test.each([
    ["a cleanup that can fail the run", agent("a") + agent("b", "run_on: always"), "Failing the run when `b` fails"],
    [
      "retries after a missed check",
      agent("a", "retry: 2\n  verify: [{ file_exists: x }]"),
      "The number of retries of `a`",
    ],
    ["a check of the result", agent("a", "verify: [{ contains: done }]"), "The contains check of `a`"],
    [
      "a channel for only some agents",
      agent("a", "questions: { ask: x, check: y }") + agent("b"),
      "The channel for questions of `a`",
    ],
    ["a limit on the first command", `step a type=cli {\n  command: make\n}\n${agent("b")}`, "The timeout of `a`"],
    ["a flag given twice", agent("a", "args: [--add-dir, x, --add-dir, y]"), "The argument `--add-dir` of `a`"],
    [
      "a loop on a result",
      `loop l {\n  steps: [a]\n  max: 2\n  until: steps.a.summary == "ok"\n}\n${agent("a")}`,
      "The loop `l`",
    ],
  ])("%s is a loss", async (_, workflow, what) => {
    const project = markdown("", workflow);
    const { losses } = await convert(project, "skill.md", { lossy: true });
    expect(losses.map((loss) => loss.replace(/^\d+: /, ""))).toEqual([what]);
    await irOf(project, OUT);
  });

  test("--lossy notes each loss, and bridges a lost step", async () => {
    const project = markdown(...UNFIT);
    exits(0, await project.wfc("import", "skill.md", "--to", "flowai", "-o", OUT, "--lossy"));
    expect(project.read(OUT).match(/^# Lost in conversion/gm)).toHaveLength(9);
    expect((await irOf(project, OUT)).steps[0].steps[1]).toMatchObject({ id: "ask", needs: [{ text: "plan" }] });
  });

  test("--lossy gives a valid workflow even if no step is left", async () => {
    const project = markdown("", "step stop type=fail {\n  message: No.\n}");
    await convert(project, "skill.md", { lossy: true });
    await irOf(project, OUT);
  });

  test("runner JSON keeps its prompts, and names what flowai lacks", async () => {
    const steps = ["plan", "build"].map((id) => ({ id, skill: null, prompt: `Now ${id}.` }));
    const project = new Project({ "workflows/demo.json": JSON.stringify({ name: "demo", steps }) });
    const { text, losses } = await convert(project, "workflows/demo.json", { lossy: true });
    expect(losses).toEqual(expect.arrayContaining(["1: The condition check of `plan`", "1: The agent CLI of `plan`"]));
    expect(text).toContain("Now build.");
    await irOf(project, OUT);
  });
});
