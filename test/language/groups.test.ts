import { describe, expect, test } from "vitest";
import { compiled } from "../support/compile.js";
import { exits, outputsOf, type Project, skill } from "../support/project.js";
import { awaiting } from "../support/runs.js";

const withInput = (project: Project, inputs: object, ...flags: string[]) =>
  project.run("--input", JSON.stringify(inputs), ...flags);

describe("each", () => {
  test("keeps the items' order, whichever ends first", async () => {
    const project = await compiled(
      "const: { names: [a, b] }",
      `
step visit type=cli parse=text {
  each: const.names
  command: "test {{ item }} = b || ${awaiting("test -e b")}; touch {{ item }}; echo {{ index }}{{ item }}"
}
output { all: steps.visit }`,
    );
    expect(outputsOf(await project.run())).toEqual({ all: ["0a", "1b"] });
  });

  test("starts no item after a failure, nor any with a repeated key or no array", async () => {
    const project = await compiled(
      "inputs:\n  list: any",
      'step visit type=cli {\n  each: inputs.list\n  key: item\n  concurrency: 1\n  command: "echo {{ item }} >> log; test {{ item }} != b"\n}',
    );
    expect(exits(1, await withInput(project, { list: ["a", "c", "a"] })).stderr).toContain(
      "Items 0 and 2 have the same `key`",
    );
    expect(exits(1, await withInput(project, { list: "abc" })).stderr).toContain("needs an array, but got a string");
    expect(exits(1, await withInput(project, { list: ["a", "b", "c"] })).stderr).toContain("visit[b]");
    expect(project.lines("log")).toEqual(["a", "b"]);
  });

  test("leaves a gap for an item that is skipped or fails", async () => {
    const project = await compiled(
      "const: { texts: ['1', skip, '{', '4'] }",
      `
step read type=transform allow_failure=true {
  each: const.texts
  skip_if: "item == 'skip' ? true : index > 9"
  input: item
  expr: "JSON.parse(input)"
  out: number
}
output {
  all: steps.read
  failures: steps.read.$failures
}`,
    );
    expect(outputsOf(await project.run())).toMatchObject({
      all: [1, null, null, 4],
      failures: [{ index: 2, error: { name: "TransformError" } }],
    });
  });
});

describe("loop", () => {
  test("`while` is tested before each round, and `on_max` decides what the last one means", async () => {
    const project = await compiled(
      "inputs:\n  goal: integer",
      `
loop count {
  steps: [add]
  while: steps.add ?? 0 < inputs.goal
  max: 3
  on_max: continue
}
step add type=transform {
  input: steps.add ?? 0
  expr: "input + 1"
  out: integer
}
output { seen: [steps.count.iterations, steps.add ?? null] }`,
    );
    const results = await Promise.all([0, 2, 3, 9].map((goal) => withInput(project, { goal })));
    expect(results.map((result) => outputsOf(result).seen)).toEqual([
      [0, null],
      [2, 2],
      [3, 3],
      [3, 3],
    ]);
  });

  test("a round sees only the round before, and `end` ends the round", async () => {
    const project = await compiled(
      "",
      `
loop rounds {
  steps: [look, first, mark]
  until: index == 2
  max: 3
}
step look type=cli { command: "echo {{ steps.mark ?? 'none' }} >> log" }
branch first {
  if: index == 0
  then: mark
  else: end
}
step mark type=cli parse=text { command: "echo marked" }`,
    );
    exits(0, await project.run());
    expect(project.lines("log")).toEqual(["none", "marked", "none"]);
  });

  test("out of rounds, it takes its fallback, which can read the last round", async () => {
    const project = await compiled(
      "",
      `
loop fix fallback=give_up next=end {
  steps: [try]
  until: steps.try == "done"
  max: 2
}
step try type=cli parse=text { command: "echo try{{ index }}" }
step give_up type=cli parse=text { command: "echo {{ steps.try ?? 'none' }} {{ steps.fix.error.message }}" }
output { said: steps.give_up ?? "" }`,
    );
    expect(outputsOf(await project.run()).said).toMatch(/^try1 The loop is not done after 2 rounds/);
  });
});

test("a parallel group's retry runs only the children that failed", async () => {
  const project = await compiled(
    "",
    `
parallel both retry=1 concurrency=1 { steps: [steady, flaky] }
step steady type=cli parse=text { command: "echo steady | tee -a log" }
step flaky type=cli parse=text { command: "echo flaky | tee -a log; test -e again || ! touch again" }
output { both: steps.both }`,
  );
  expect(outputsOf(await project.run()).both).toEqual({
    results: ["steady", "flaky"],
    by_step: { steady: "steady", flaky: "flaky" },
    step_ids: ["steady", "flaky"],
  });
  expect(project.lines("log")).toEqual(["steady", "flaky", "flaky"]);
});

test("groups nest, and every step in them has a path of its own", async () => {
  const project = await compiled(
    "const:\n  teams: [{ name: red, people: [ann, bo] }, { name: blue, people: [] }]",
    `
loop teams {
  steps: [graph]
  each: const.teams
  key: item.name
}
parallel graph { steps: [name, rounds] }
step name type=cli parse=text { command: "echo {{ item.name }} | tee -a log" }
loop rounds {
  steps: [greet]
  needs: [name]
  until: index == 1
  max: 2
}
step greet type=call {
  each: item.people
  workflow: ./lib/greet.md
  with: { who: "{{ item }} of {{ steps.name }}" }
}
output { teams: steps.teams }`,
    {
      "lib/greet.md": skill(
        "inputs:\n  who: string\n  word: { type: string, default: hi }",
        `step ask type=human_input { prompt: "{{ inputs.word }} {{ inputs.who }}" }
step note type=cli { command: "echo {{ steps.ask.answer }} >> answers" }`,
      ),
    },
  );
  const path = (round: number, person: number) => `teams[red]/rounds[${round}]/greet[${person}]/ask`;
  const answers = (round: number) =>
    [0, 1].flatMap((person) => ["--answer", `${path(round, person)}=${round}${person}`]);
  expect(JSON.parse(exits(3, await project.run("--json")).stdout).waiting).toEqual([
    { path: path(0, 0), prompt: "hi ann of red" },
    { path: path(0, 1), prompt: "hi bo of red" },
  ]);
  exits(3, await project.run("--resume", ...answers(0)));
  const { teams } = outputsOf(await project.run("--resume", ...answers(1)));
  expect(teams).toMatchObject(
    ["red", "blue"].map((name) => ({ graph: { by_step: { name, rounds: { iterations: 2 } } } })),
  );
  expect(project.lines("log").sort()).toEqual(["blue", "red"]);
  expect(project.lines("answers").sort()).toEqual(["00", "01", "10", "11"]);
});

test("a call checks, when it runs, the inputs that the checker could not", async () => {
  const project = await compiled(
    "inputs:\n  n: any",
    "step it type=call {\n  workflow: ./n.md\n  with: { n: inputs.n }\n}",
    {
      "n.md": skill("inputs:\n  n: integer", "output { n: inputs.n }"),
    },
  );
  expect(exits(1, await withInput(project, { n: "one" })).stderr).toContain("n must be integer");
});
