import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { compile, compiled } from "../support/compile.js";
import { exits, outputsOf, Project } from "../support/project.js";
import { awaiting } from "../support/runs.js";
import { commandsIn, readOutputs } from "./github.js";

const FORGERY =
  "a\n::add-mask::x\n  ::stop-commands::y\r::error::z\n\u00a0::debug::w ##[warning]v\nEOF\nstatus=forged\n\n</pre><img src=x>";

function underActions(project: Project): Project {
  const files = { GITHUB_OUTPUT: project.at("../output"), GITHUB_STEP_SUMMARY: project.at("../summary") };
  Object.assign(project.env, files, { GITHUB_ACTIONS: "true", FORGERY });
  return project;
}

const namesOf = (commands: string[]) => commands.map((command) => /^::([\w-]+)/.exec(command)?.[1]);

test("each step's lines are one group, also side by side", async () => {
  const project = await compiled(
    "",
    `parallel both { steps: [slow, quick] }
step slow type=cli { command: "echo from slow >&2; ${awaiting("test -e done")}; sleep 0.2" }
step quick type=cli {
  each: [a, b]
  command: "echo from {{ item }} >&2; test {{ item }} = a || touch done"
}`,
  );
  const { stderr } = exits(0, await underActions(project).run());
  expect(stderr).toMatch(/^::group::✓ slow .*\n· slow\n {2}from slow\n::endgroup::$/m);
  expect(stderr).toMatch(/^::group::✓ quick {2}2\/2.*\n(· quick\[\d\]\n {2}from [ab]\n){2}::endgroup::$/m);
});

test("a step's text stays text in the log, the outputs and the summary", async () => {
  const project = await compiled(
    "",
    `step say type=cli { command: 'printf %s "$FORGERY"; printf %s "$FORGERY" >&2' }
step key type=cli { command: 'printf %s "$API_TOKEN"' }
output {\n  text: steps.say.stdout\n  key: steps.key.stdout\n}`,
  );
  underActions(project).env.API_TOKEN = "very-secret-value";
  for (const flags of [[], ["--verbose"]]) {
    const result = await project.run(...flags);
    expect(outputsOf(result).text).toBe(FORGERY);
    expect(namesOf(commandsIn(result.stdout + result.stderr))).toEqual(["group", "endgroup", "group", "endgroup"]);
  }
  expect(readOutputs(project.at("../output"))).toEqual({
    ...{ text: FORGERY, key: "<secret API_TOKEN>", status: "success", run_id: expect.any(String) },
    outputs: JSON.stringify({ text: FORGERY, key: "<secret API_TOKEN>" }),
  });
  expect(project.read("../summary")).toContain("<tr><td>say</td><td>success</td>");
  expect(project.read("../summary")).not.toMatch(/<img|very-secret/);
});

test("a failure and a waiting gate are annotated", async () => {
  const project = await compiled(
    "",
    `step ask type=human_input { prompt: "100% sure?" }
step boom type=cli { command: 'printf %s "$FORGERY" >&2; exit 4' }`,
  );
  expect(commandsIn(exits(3, await underActions(project).run()).stderr)).toEqual([
    "::notice title=ask waits::100%25 sure?",
  ]);
  const commands = commandsIn(exits(1, await project.run("--resume", "--answer", "ask=y", "--quiet")).stderr);
  expect(commands).toEqual([expect.stringMatching(/^::error title=boom failed::.*%0A::add-mask::x%0A/)]);
  expect(project.read("../summary")).toContain("<h3>sample: halted_on_error</h3>");
});

test("what a flow's own code prints is no command either", async () => {
  const project = new Project({
    "say.flow.ts": `import { flow } from "@relayflows/surface";
export default flow("say", async (f) => {
  const text = await f.run('printf %s "$FORGERY"');
  console.log(text);
  process.stderr.write(Buffer.from(text + "é\\n"));
  f.done("success");
});`,
  });
  await compile(project, "say.flow.ts");
  const { stdout, stderr } = exits(0, await underActions(project).run());
  expect(namesOf(commandsIn(stdout + stderr))).toEqual(["group", "endgroup", "group", "endgroup"]);
  expect(stderr).toContain("src=x>é");
});

test("the summary of a large run stays within GitHub's limit, and one that cannot be written fails nothing", async () => {
  const project = await compiled(
    "",
    `step list type=transform {\n  expr: "Array.from({ length: 2000 }, (_, n) => '<'.repeat(600) + n)"\n  out: [string]\n}
step echo type=transform {\n  each: steps.list\n  key: item\n  input: item\n  expr: input\n}\noutput { all: steps.list }`,
  );
  exits(0, await underActions(project).run());
  expect(statSync(project.at("../summary")).size).toBeLessThan(2 ** 20);
  project.env.GITHUB_STEP_SUMMARY = project.dir;
  expect(exits(0, await project.run()).stderr).toContain("Could not report to the job");
});
