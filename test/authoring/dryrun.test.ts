import fs from "node:fs";
import { expect, test } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { OPENAI } from "../support/model-server.js";
import { exits, outputsOf, Project, skill } from "../support/project.js";
import { cli, gate, log } from "../support/runs.js";

async function dryrun(frontmatter: string, workflow: string, ...flags: string[]) {
  const project = new Project({ "skill.md": skill(frontmatter, workflow) });
  const report = outputsOf(await project.wfc("dryrun", "skill.md", "--json", ...flags));
  expect(fs.readdirSync(project.dir)).toEqual(["skill.md"]);
  const steps = Object.fromEntries(report.steps.map((step) => [step.path, step]));
  return { ...report, steps, reached: Object.keys(steps).filter((path) => steps[path].reached) };
}

const COUNT = cli("count", "echo '{}'", "", "parse: json", "out: { n: integer, files: [string] }");
const branch = (id: string, condition: string, then: string, otherwise: string) =>
  `branch ${id} {\n  if: ${condition}\n  then: ${then}\n  else: ${otherwise}\n}\n`;

test("what is known is filled in, and what is not has its type, with no key and no effect", async () => {
  const { steps, outputs } = await dryrun(
    `inputs:\n  who: string\n${OPENAI}`,
    `step upper type=transform {\n  input: inputs.who\n  expr: "input.toUpperCase()"\n}\n${COUNT}` +
      cli("greet", `echo {{ inputs.who }} '{{ inputs.who }}' "{{ inputs.who }}!" >> log`, "", "before: touch hook") +
      `step ask type=llm {
        prompt: "{{ steps.upper }} has {{ steps.count.files.length }} files, many: {{ steps.count.n > 3 }}"
        schema: { mood: string }
      }
      output {\n  mood: steps.ask.mood\n}`,
    "--who",
    "it's $me",
  );
  expect(steps.greet.calls[0].command).toBe(`echo 'it'\\''s $me' 'it'\\''s $me' "it's \\$me!" >> log\n`);
  expect(steps.ask.calls[0].prompt).toBe(
    "IT'S $ME has <steps.count.files.length: integer> files, many: <steps.count.n > 3: boolean>",
  );
  expect(outputs).toEqual([{ mood: "<steps.ask.mood: string>" }]);
});

test("a known condition takes one arm, and unknown ones take both, however they nest", async () => {
  const workflow =
    COUNT +
    branch("wanted", "inputs.go", "some", "end") +
    branch("some", "steps.count.n > 0", "many", "none") +
    branch("many", "steps.count.n > 9", "lots", "few") +
    ["lots", "few", "none"].map((id) => log(id, "next=end")).join("");
  const all = await dryrun("inputs:\n  go: boolean", workflow, "--go");
  expect(all.reached).toEqual(["count", "wanted", "some", "many", "lots", "few", "none"]);
  expect(all.steps.some.conditions).toEqual([{ source: "steps.count.n > 0", values: ["unknown"] }]);
  expect((await dryrun("inputs:\n  go: boolean", workflow, "--no-go")).reached).toEqual(["count", "wanted"]);
});

test("fallbacks and clean-ups are shown, with what they would be told", async () => {
  const { reached, steps } = await dryrun(
    "",
    log("try", "fallback=rescue next=last") +
      cli("rescue", "echo {{ steps.try.error.message }}") +
      log("last") +
      log("alert", "run_on=failure"),
  );
  expect(reached).toEqual(["try", "rescue", "last", "alert"]);
  expect(steps.rescue.calls[0].command).toContain("<steps.try.error.message: string>");
});

test("a known list is gone through, and an unknown list or loop is shown once", async () => {
  const { steps, outputs } = await dryrun(
    "inputs:\n  names: [string]",
    COUNT +
      cli("known", "echo {{ item }}", "", "each: inputs.names") +
      `step unknown type=transform {\n  each: steps.count.files\n  expr: "1"\n}\n` +
      "loop again {\n  steps: [probe]\n  until: steps.probe.exit_code == 0\n  max: steps.count.n\n}\n" +
      cli("probe", "false", "", "allow_failure: true") +
      "output {\n  files: steps.unknown.length\n  rounds: steps.again.iterations\n}",
    ...["--names", "a", "--names", "b"],
  );
  expect(steps.known.calls.map(({ command }) => command)).toEqual(["echo a\n", "echo b\n"]);
  expect(steps["again/probe"].calls).toHaveLength(1);
  expect(outputs).toEqual([{ files: "<steps.unknown.length: integer>", rounds: "<steps.again.iterations: integer>" }]);
});

test("a gate is unknown unless it is answered, and saves nothing either way", async () => {
  const workflow = `${gate("gate", "save_to: answer.txt")}output {\n  said: steps.gate.answer\n}`;
  expect((await dryrun("", workflow)).outputs).toEqual([{ said: "<steps.gate.answer: string>" }]);
  expect((await dryrun("", workflow, "--answer", "gate=yes")).outputs).toEqual([{ said: "yes" }]);
});

test("a failure that the inputs make certain exits 1, bad inputs exit 2, and secrets are not shown", async () => {
  const parse = `step parse type=transform {\n  input: inputs.json\n  expr: "JSON.parse(input)"\n}\n`;
  const workflow = cli("show", "echo {{ inputs.json }} {{ secrets.HOOK }}") + parse;
  const project = new Project({ "skill.md": skill("inputs:\n  json: string\nsecrets: [HOOK]", workflow) });
  project.env.MY_TOKEN = "hunter2-hunter2";
  expect(exits(2, await project.wfc("dryrun", "skill.md")).stderr).toContain("json is missing");
  const { stdout } = exits(1, await project.wfc("dryrun", "skill.md", "--input", '{"json":"\\"hunter2-hunter2"}'));
  expect(stdout).toMatch(/<secret MY_TOKEN>.*<secret HOOK>[\s\S]*parse would fail/);
  expect(stdout).not.toContain("hunter2");
});

test.for([
  ["flowai/.flowai-workflow/fix-bug", "--prompt", "It crashes"],
  ["relayflows/repair.flow.yaml"],
  ["runner/workflows/changelog.json"],
])("%s is rehearsed to its end without an agent CLI, and leaves nothing", async ([file, ...flags]) => {
  const project = new Project();
  fs.cpSync(inPackage("examples"), project.dir, { recursive: true });
  const before = fs.readdirSync(project.dir, { recursive: true });
  const { steps, outputs } = outputsOf(await project.wfc("dryrun", file, "--json", ...flags));
  expect(steps.some(({ kind, calls }) => kind === "agent" && calls[0].prompt.length > 10)).toBe(true);
  expect(outputs).not.toEqual([]);
  expect(fs.readdirSync(project.dir, { recursive: true })).toEqual(before);
});

test("a flow that is written as code has its calls listed, and is not even loaded", async () => {
  const flow = `import { writeFileSync } from "node:fs";
    import { flow } from "@relayflows/surface";
    writeFileSync("loaded", "");
    export default flow("count", async (f) => {
      await f.run("touch ran");
      f.done("success");
    });`;
  const project = new Project({ "count.flow.ts": flow });
  expect(exits(0, await project.wfc("dryrun", "count.flow.ts")).stdout).toContain("line 5: run touch ran");
  const { calls } = outputsOf(await project.wfc("dryrun", "count.flow.ts", "--json"));
  expect(calls[0]).toEqual({ line: 5, verb: "run", subject: "touch ran" });
  expect(exits(2, await project.wfc("dryrun", "count.flow.ts", "--jsno")).stderr).toContain("Did you mean --json?");
  exits(0, await project.wfc("dryrun", "count.flow.ts", "--help"));
  expect(fs.readdirSync(project.dir)).toEqual(["count.flow.ts"]);
});

test("--skip is mentioned only at the steps that it names", async () => {
  const nodes = ["a", "b"].map((id) => `  ${id}: { type: agent, label: L, prompt: Go }`).join("\n");
  const project = new Project({ "w/workflow.yaml": `name: w\nversion: "1"\nnodes:\n${nodes}\n` });
  const { stdout } = exits(0, await project.wfc("dryrun", "w", "--skip", "b"));
  expect(stdout.match(/skip if.*/g)).toEqual(["skip if: run.skipped  → true"]);
});

test("a URL is shown as it would be sent, around what is not known", async () => {
  const get = (id: string, url: string) =>
    `step ${id} type=tool {\n  tool: http.request\n  with: { url: "${url}" }\n}\n`;
  const { steps } = await dryrun(
    "secrets: [PATHS]\ninputs: { q: string }",
    COUNT +
      get("known", "https://example.com/{{ inputs.q }}?q={{ inputs.q }}&n={{ steps.count.n }}") +
      get("based", "{{ steps.count.files[0] }}/{{ inputs.q }}?q={{ inputs.q }}") +
      get("secret", "https://example.com{{ secrets.PATHS }}?q={{ inputs.q }}"),
    "--q",
    "a b&é",
  );
  expect(["known", "based", "secret"].map((id) => steps[id].calls[0].with.url)).toEqual([
    "https://example.com/a%20b&%C3%A9?q=a%20b%26%C3%A9&n=<steps.count.n: integer>",
    "<steps.count.files[0]: string>/a%20b&%C3%A9?q=a%20b%26%C3%A9",
    "https://example.com<secret PATHS>?q=a%20b%26%C3%A9",
  ]);
});
