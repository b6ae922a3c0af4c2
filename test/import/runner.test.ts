import fc from "fast-check";
import { expect, test } from "vitest";
import { convert, converted, expectRoundTrips, irOf, oddText } from "../support/converting.js";
import { exits, Project, skill } from "../support/project.js";

const FILE = "workflows/notes.json";
const OUT = "workflows/out.json";
const SKILL = {
  "skills/review/SKILL.md": "---\nname: review\n---\nRead {{ every }} line.\n\n# Task\n\nNot this one.\n",
};
const NOTES = {
  name: "notes",
  description: "Write release notes.",
  steps: [
    { id: "draft", name: "First draft", prompt: "Draft {{them}} for $USER.\n" },
    { id: "read/again", skill: "review", prompt: "Review them.", no_commit: true },
  ],
};

const agent = (id: string, ...lines: string[]) =>
  [`step ${id} type=agent {`, ...lines.map((line) => `  ${line}`), "}"].join("\n");
const markdown = (frontmatter: string, ...steps: string[]) =>
  new Project({ "skill.md": skill(frontmatter, steps.join("\n")) });

test("a file comes back as its author wrote it", async () => {
  const project = new Project({ ...SKILL, [FILE]: JSON.stringify(NOTES) });
  exits(0, await project.wfc("import", FILE, "-o", "notes.md"));
  exits(0, await project.wfc("import", "notes.md", "--to", "runner", "-o", OUT));
  expect(project.read(OUT)).toBe(`${JSON.stringify(NOTES, undefined, 2)}\n`);
});

test("generated files survive both round trips", async () => {
  const turn = fc.record(
    {
      id: fc.oneof(fc.constantFrom("a", "b", "commit:a", "a/b", "two words", "1"), oddText),
      prompt: oddText,
      name: oddText,
      skill: fc.constant("review"),
      no_commit: fc.boolean(),
    },
    { requiredKeys: ["id", "prompt"] },
  );
  const steps = fc.uniqueArray(turn, { minLength: 1, maxLength: 4, selector: ({ id }) => id });
  const definition = fc.record({ description: oddText, steps }, { requiredKeys: ["steps"] });
  const project = new Project(SKILL);
  const survives = async (given: unknown) => {
    project.write(FILE, JSON.stringify(given));
    await expectRoundTrips(project, FILE, "runner");
  };
  await fc.assert(fc.asyncProperty(definition, survives), { seed: 7, numRuns: 100 });
});

test.each([
  ["lacks", {}],
  ["has another text for", { "other/skills/review/SKILL.md": "Skim it." }],
])("a skill that the result's project %s is written into the prompt", async (_, files) => {
  const project = new Project({ ...SKILL, ...files, [FILE]: JSON.stringify(NOTES) });
  const { steps } = JSON.parse(await converted(project, FILE, "runner", "other/workflows/out.json"));
  expect(steps[1].skill).toBeUndefined();
  expect(steps[1].prompt).toMatch(/Read \{\{ every }} line.*Review them\.$/s);
});

test("plain agent steps convert, in an order that their needs allow, with fixed values written in", async () => {
  const project = markdown(
    "const: { tone: dry }",
    agent("plan", "prompt: Be {{ const.tone }}.", "system_prompt: You plan.", "input: { depth: 2 }"),
    "parallel work {\n  steps: [test, build]\n}",
    agent("test", "prompt: Test.", "needs: [build]"),
    agent("build", "prompt: Build."),
  );
  expect(JSON.parse(await converted(project, "skill.md", "runner", OUT)).steps).toEqual([
    { id: "plan", prompt: 'You plan.\n\nBe dry.\n\ninput:\n{"depth":2}' },
    { id: "build", prompt: "Build." },
    { id: "test", prompt: "Test." },
  ]);
});

const unfit = () =>
  markdown(
    "inputs: { topic: string }\nbudget: { max_usd: 1 }",
    "step build type=cli {\n  command: make\n}",
    agent(
      "write",
      "cli: codex",
      "prompt: Write about {{ inputs.topic }}.",
      "timeout: 5m",
      "verify:",
      "  - contains: done",
    ),
    "output {\n  text: steps.write.summary\n}",
  );

test("all that does not fit is refused at its line", async () => {
  const { text, losses } = await convert(unfit(), "skill.md", "runner", OUT);
  expect(text).toBeUndefined();
  expect(losses).toMatchInlineSnapshot(`
    [
      "1: The workflow's budget cannot be converted. Runner JSON has no such setting.",
      "3: The input \`topic\` cannot be converted. Runner JSON declares no inputs.",
      "10: The command step \`build\` cannot be converted. Runner JSON has only agent steps.",
      "13: The timeout of \`write\` cannot be converted. Runner JSON has no such setting.",
      "14: The agent CLI of \`write\` cannot be converted. In runner JSON, whoever starts the script chooses it, with \`--agent-cli\` and \`--model\`.",
      "15: The value \`inputs.topic\` in the prompt of \`write\` cannot be converted. A prompt in runner JSON is a fixed text.",
      "18: The contains check of \`write\` cannot be converted. Runner JSON has no checks.",
      "21: The output \`text\` cannot be converted. Runner JSON outputs each step's summary, under the step's id.",
    ]
  `);
});

test("with --lossy, the result is valid and names each loss", async () => {
  const project = unfit();
  const { text, losses } = await convert(project, "skill.md", "runner", OUT, true);
  expect(text?.match(/Lost in conversion from skill\.md:\d+/g)).toHaveLength(losses.length);
  expect((await irOf(project, OUT)).steps[0].id).toBe("write");
});

test("with --lossy, the result is valid even if no step is left", async () => {
  const project = markdown("", "step build type=cli {\n  command: make\n}");
  await convert(project, "skill.md", "runner", OUT, true);
  await irOf(project, OUT);
});

test("a commit step that was changed is not taken for the format's own", async () => {
  const project = new Project({ ...SKILL, [FILE]: JSON.stringify(NOTES) });
  await converted(project, FILE, "runeflow", "notes.md");
  project.edit("notes.md", "completed step", "finished step");
  expect((await convert(project, "notes.md", "runner", OUT)).losses.join()).toContain("`commit:draft`");
});
