import fc from "fast-check";
import { expect, test } from "vitest";
import { convert, converted, expectRoundTrips, irOf, oddText } from "../support/converting.js";
import { exits, Project, skill } from "../support/project.js";

const FILE = "ship.flow.yaml";
const OUT = "out.flow.yaml";

const SHIP = `# Ships a release.

version: 0.1.0
name: ship
cli: claude
budget: $2.5/day

steps:
  # Comes first.
  - id: plan
    type: llm
    model: sonnet
    prompt: |
      Plan the release.
      Keep $HOME as it is.
    output:
      type: object
      properties:
        title:
          type: string

  - id: edit
    # May take a while.
    type: agent
    dependsOn: [plan]
    input:
      title:
        step: plan
        path: [title]
    instruction: "yes"
    permissions:
      fileGlobs: [docs/**]
    maxIterations: 3
    verification:
      type: regex_match
      pattern: \\Adone\\-\\d+
`;

const step = (id: string, type: string, ...lines: string[]) =>
  [`step ${id} type=${type} {`, ...lines.map((line) => `  ${line}`), "}"].join("\n");
const markdown = (frontmatter: string, ...steps: string[]) =>
  new Project({ "skill.md": skill(frontmatter, steps.join("\n")) });
const stepsOf = async (project: Project) =>
  JSON.parse(await converted(project, "skill.md", "relayflows", "out.json")).steps;

test("a spec comes back as its author wrote it", async () => {
  const project = new Project({ [FILE]: SHIP });
  expect(exits(0, await project.wfc("import", FILE, "--to", "relayflows")).stdout).toBe(SHIP);
  await expectRoundTrips(project, FILE, "relayflows");
});

test("a spec can be written as JSON", async () => {
  const project = new Project({ [FILE]: SHIP });
  await converted(project, FILE, "relayflows", "ship.json");
  expect(await irOf(project, "ship.json")).toEqual(await irOf(project, FILE));
});

const some = (keys: Record<string, fc.Arbitrary<unknown>>, ...requiredKeys: string[]) =>
  fc.record(keys, { requiredKeys });
const oneOf = fc.constantFrom;
const gate = (type: string, keys: Record<string, fc.Arbitrary<unknown>>, ...required: string[]) =>
  some({ type: oneOf(type), ...keys }, "type", ...required);

const COMMANDS = oneOf("true", "echo '{{ x }}' \"$HOME\"", "cat <<EOF\n  # {{.Name}}\nEOF\n", " echo a\n\n");
const PATTERNS = oneOf(
  "^ok$",
  "(?i)\\Aa.b\\z",
  "[[:alpha:]\\-]+\\Q.*\\E",
  "(?P<n>\\pL{2})\\p{Greek}",
  "a{b}]\\x{1F600}",
);
const TITLED = {
  type: "object",
  properties: { title: { type: "string" }, tags: { type: "array", items: {} } },
  required: ["title"],
};
const SOURCES = [
  {
    id: "a",
    type: "deterministic",
    command: "true",
    verification: { type: "json_schema", schema: { properties: { stdout_tail: {} } } },
  },
  { id: "a/b", type: "llm", prompt: "Name it.", output: TITLED },
  {
    id: "flow",
    type: "agent",
    instruction: "Go.",
    verification: { type: "json_schema", schema: { properties: { exit_code: {}, artifacts: { items: {} } } } },
  },
];
const BINDINGS = oneOf(
  ...[{ step: "a" }, { step: "a", path: ["stdout_tail"] }, { step: "a/b" }, { step: "a/b", path: ["tags", 0] }],
  ...[{ step: "flow" }, { step: "flow", path: ["exit_code"] }, { step: "flow", path: ["artifacts", 1] }],
);

function stepOfType(
  type: string,
  work: string,
  own: Record<string, fc.Arbitrary<unknown>>,
  paths: unknown[],
  ...gates: fc.Arbitrary<unknown>[]
) {
  const path = oneOf([], ...paths);
  const verification = fc.oneof(
    gate("output_contains", { value: oddText }, "value"),
    gate("regex_match", { pattern: PATTERNS, flags: oneOf("m", "si"), in_output_at: path }, "pattern"),
    gate("word_count_bounds", { min: oneOf(1), max: oneOf(9) }, "max"),
    gate("references_input", { input_key: oneOf("title"), in_output_at: path }, "input_key"),
    gate("subprocess_gate", { command: COMMANDS, from_output: path }, "command"),
    gate("json_schema", { schema: oneOf(TITLED, { required: ["exit_code"] }) }, "schema"),
    ...gates,
  );
  const input = some({ title: oneOf({ step: "a/b", path: ["title"] }), "odd key": BINDINGS }, "title");
  const common = { type: oneOf(type), dependsOn: fc.subarray(["flow", "a"]), input, verification };
  const attempts = { maxIterations: oneOf(1, 3), transportRetries: oneOf(0, 1, 2) };
  return some({ ...common, ...attempts, ...own }, "type", "input", work).filter(
    (keys) => type !== "agent" || !keys.timeoutMs || keys.maxIterations !== 3,
  );
}

const WORKER = { cli: oneOf("claude", "codex", "cursor-agent", "my-wrapper"), model: oneOf("gpt-5") };
const STEP = fc.oneof(
  stepOfType(
    "deterministic",
    "command",
    { command: COMMANDS, timeoutMs: oneOf(1500, 600_000), onNonZero: oneOf("fail", "record") },
    [["stdout_tail"], ["stderr_tail"]],
    gate("steps_green", { ids: oneOf(["a"]) }, "ids"),
  ),
  stepOfType("llm", "prompt", { prompt: oddText, ...WORKER }, []),
  stepOfType(
    "agent",
    "instruction",
    {
      ...{ instruction: oddText, ...WORKER, timeoutMs: oneOf(60_000), cwd: oneOf("web/app") },
      recoveryMode: oneOf("reset", "inspect", "manual"),
      permissions: oneOf({ accessPreset: "readonly" }, { fileGlobs: ["*.md", "src/**"] }),
      surfaces: oneOf({ workspace: [{ surface: "repo" }], streams: [{ stream: "notes" }], external: ["db://main"] }),
    },
    [["stdout_tail"], ["verdict"], ["artifacts", 0]],
    gate("artifact_exists", { path: oneOf("report.md") }, "path"),
  ),
);
const BUDGETS = oneOf(
  "$0.10/run",
  { tokens: 900, wallclock: "90s" },
  { maxTokensIn: 5, maxDollars: "1.5", window: "day" },
);

test("generated specs survive both round trips", async () => {
  const steps = fc
    .array(STEP, { minLength: 1, maxLength: 3 })
    .map((list) => [...SOURCES, ...list.map((keys, index) => ({ id: `step ${index}`, ...keys }))]);
  const spec = some({ description: oddText, budget: BUDGETS, steps }, "steps");
  const project = new Project();
  const survives = async (given: object) => {
    project.write(FILE, JSON.stringify({ version: "0.1.0", cli: "claude", ...given }));
    await expectRoundTrips(project, FILE, "relayflows");
  };
  await fc.assert(fc.asyncProperty(spec, survives), { seed: 7, numRuns: 200 });
}, 60_000);

test("a program's path is rebased to the result", async () => {
  const spec = "version: 0.1.0\nsteps: [{ id: a, type: llm, cli: ./bin/claude, prompt: Hi }]";
  const project = new Project({ ".git/HEAD": "", [`flows/${FILE}`]: spec });
  expect(await converted(project, `flows/${FILE}`, "relayflows", `other/${OUT}`)).toContain(
    "cli: ../flows/bin/claude\n",
  );
});

test("sequences and groups become dependencies, and the format's defaults are switched off", async () => {
  const command = (id: string) => step(id, "cli", "command: make");
  const project = markdown(
    "",
    command("a"),
    "parallel both {\n  steps: [b, c]\n}",
    command("b"),
    command("c"),
    step("d", "agent", "prompt: Go."),
  );
  expect(await stepsOf(project)).toMatchObject([
    { id: "a", timeoutMs: 30_000 },
    { id: "b", dependsOn: ["a"] },
    { id: "c", dependsOn: ["a"] },
    { id: "d", dependsOn: ["b", "c"], transportRetries: 0, recoveryMode: "inspect" },
  ]);
});

test("a command's folder, variables and constants are written into it, and it does the same", async () => {
  const project = markdown(
    "const: { file: log }",
    step(
      "a",
      "cli",
      'command: echo "$WHO" > {{ const.file }}',
      "cwd: my dir",
      `env: { WHO: "it's me" }`,
      "verify:",
      "  - command: test -s log",
    ),
  );
  project.write("my dir/.keep", "");
  await converted(project, "skill.md", "relayflows", OUT);
  await project.build(OUT);
  exits(0, await project.run());
  expect(project.read("my dir/log")).toBe("it's me\n");
});

test("an input becomes a binding, and its source gets the schema that this needs", async () => {
  const project = markdown(
    "",
    step("a", "cli", "command: ls"),
    step("b", "agent", "prompt: Sort.", "input: { files: steps.a.stdout }"),
  );
  expect(await stepsOf(project)).toMatchObject([
    { verification: { type: "json_schema" } },
    { input: { files: { step: "a", path: ["stdout_tail"] } } },
  ]);
  await irOf(project, "out.json");
});

const unfit = () =>
  markdown(
    "inputs: { topic: string }",
    step("first", "cli", "command: make", "verify:", "  - matches: a(?=b)", "  - contains: a", "  - contains: b"),
    step("ask", "human_input", "prompt: Go?"),
    step("clean", "cli", "command: rm {{ inputs.topic }}"),
    step("write", "agent", "prompt: On {{ inputs.topic }}.", "timeout: 2h", "max_turns: 3", "permission_mode: plan"),
  );

test("all that does not fit is refused at its line", async () => {
  const { text, losses } = await convert(unfit(), "skill.md", "relayflows", OUT);
  expect(text).toBeUndefined();
  expect(losses).toMatchInlineSnapshot(`
    [
      "3: The input \`topic\` cannot be converted. A Relayflows spec takes no inputs.",
      "12: The matches check of \`first\` cannot be converted. Relayflows has no check that does the same.",
      "14: The contains check of \`first\` cannot be converted. A Relayflows step has one check, or else a schema for its answer.",
      "16: The question \`ask\` cannot be converted. Relayflows has only commands, model calls and agents.",
      "19: The command step \`clean\` cannot be converted. Relayflows has no templates. It passes the results of earlier steps under \`input\`.",
      "22: The timeout of \`write\` cannot be converted. Relayflows allows an agent's to be an hour at most.",
      "23: The value \`inputs.topic\` in the prompt of \`write\` cannot be converted. Relayflows has no templates. It passes the results of earlier steps under \`input\`.",
      "25: The turn limit of \`write\` cannot be converted. Relayflows has no such setting.",
      "26: The permission mode of \`write\` cannot be converted. In Relayflows, an agent may edit files unless it is \`readonly\`, and no more.",
    ]
  `);
});

test.each([OUT, "out.json"])("with --lossy, %s is valid, keeps the order and names each loss", async (out) => {
  const project = unfit();
  const { text, losses } = await convert(project, "skill.md", "relayflows", out, true);
  expect(text?.match(/Lost in conversion from skill\.md:\d+/g)).toHaveLength(losses.length);
  expect((await irOf(project, out)).steps[0].steps).toMatchObject([
    { id: "first" },
    { id: "write", needs: [{ text: "first" }] },
  ]);
});
