import { expect, test } from "vitest";
import { compiled } from "../support/compile.js";
import { exits, outputsOf } from "../support/project.js";

const FRONTMATTER = `
inputs:
  word: string
  empty: string
  zero: number
  list: [string]
  note?: string
  nothing: { type: [string, "null"] }
  user: { name: string, toString?: string }
  counts: { type: object, additionalProperties: { type: number }, description: By name }
  loose: any
const: { list: [a, b], user: { name: ann }, "odd key": 1 }`;

const INPUTS = {
  word: "v12",
  empty: "",
  zero: 0,
  list: ["a", "b"],
  nothing: null,
  user: { name: "ann" },
  counts: { a: 1 },
  loose: { deep: [{ n: 1 }] },
};

const VALUES: Record<string, unknown> = {
  "inputs.list == const.list": true,
  "inputs.user == const.user": true,
  "inputs.word != 'v12'": false,
  "inputs.note == null": true,
  "inputs.nothing == null": true,
  "inputs.empty == null": false,
  "[inputs.zero < 0, inputs.zero <= 0, inputs.zero > -1, inputs.zero >= 1]": [false, true, true, false],
  "inputs.word < 'v2'": true,
  "inputs.word matches '^v\\d+$'": true,
  "inputs.note matches ''": false,
  "inputs.empty or 'other'": "other",
  "inputs.empty ?? 'other'": "",
  "inputs.zero ?? 5": 0,
  "inputs.empty or inputs.note": "",
  "inputs.note ?? inputs.nothing ?? 'last'": "last",
  "(inputs.empty or inputs.word) ?? 'last'": "v12",
  "inputs.word and inputs.zero": 0,
  "inputs.empty and inputs.word": "",
  "not inputs.empty": true,
  "not inputs.word != 'v12'": true,
  "not inputs.zero == 0 or inputs.word == 'x' and false": false,
  "inputs.note.length ?? 0 > 3": false,
  "inputs.zero > 0 ? 'a' : inputs.empty ? 'b' : 'c'": "c",
  "(inputs.empty ? false : true) ? 'a' : 'b'": "a",
  "(inputs.note ?? inputs.word).length": 3,
  "inputs.list[1]": "b",
  "inputs.list[inputs.zero]": "a",
  "inputs.list[9] ?? 'none'": "none",
  "inputs.counts[inputs.list[0]]": 1,
  "inputs.counts['constructor'] ?? 0": 0,
  "inputs.user.toString ?? 'absent'": "absent",
  "inputs.loose.deep[0].n": 1,
  "inputs.loose.no.such.path ?? 'absent'": "absent",
  "const['odd key']": 1,
  "[inputs.note, 1]": [null, 1],
};

test("operators", async () => {
  const sources = Object.keys(VALUES);
  const lines = sources.map((source, index) => `  v${index}: ${JSON.stringify(`{{ ${source} }}`)}`);
  const project = await compiled(FRONTMATTER, ["output {", ...lines, "}"].join("\n"));
  const outputs = outputsOf(await project.run("--input", JSON.stringify(INPUTS)));
  expect(Object.fromEntries(sources.map((source, index) => [source, outputs[`v${index}`]]))).toEqual(VALUES);
});

test("texts take strings as they are and other values as JSON, once", async () => {
  const project = await compiled(
    "inputs:\n  word: string\n  list: [number]",
    `output {
  text: "{{ inputs.word }} {{ inputs.list }} {{ inputs.list.length > 0 }} {{ '{{' }}"
  lone: {{ inputs.list }}
  file: index.html
  prose: List the next steps.
}`,
  );
  expect(outputsOf(await project.run("--input", '{"word":"{{ inputs.list }}","list":[1,2]}'))).toEqual({
    text: "{{ inputs.list }} [1,2] true {{",
    lone: [1, 2],
    file: "index.html",
    prose: "List the next steps.",
  });
});

test("an item that is not there fails the step that needs it", async () => {
  const project = await compiled(
    "inputs:\n  list: [string]",
    'step it type=cli { command: "touch ran {{ inputs.list[0] }}" }',
  );
  expect(exits(1, await project.run("--input", '{"list":[]}')).stderr).toContain("inputs.list[0] has no value");
  expect(project.exists("ran")).toBe(false);
});

test("metadata", async () => {
  const project = await compiled(
    "",
    `
step good type=tool {
  tool: util.complete
  with: { status: own }
}
step bad type=transform retry=1 allow_failure=true { expr: "JSON.parse('')" }
step passed type=cli {
  skip_if: steps.bad.$status == "failed"
  command: "true"
}
output {
  status: [steps.good.status, steps.good.$status, steps.bad.$status, steps.passed.status]
  attempts: [steps.good.attempts, steps.bad.$attempts, steps.passed.attempts]
  errors: [steps.good.error, steps.bad.$error]
  values: [steps.good.inputs, steps.good.outputs]
  times: [steps.good.started_at, steps.good.finished_at, steps.passed.started_at ?? "never"]
  files: [steps.good.result_path, steps.good.artifact_path]
}`,
  );
  const outputs = outputsOf(await project.run());
  const time = expect.stringMatching(/^\d{4}-.*Z$/);
  expect(outputs).toMatchObject({
    status: ["own", "success", "failed", "skipped"],
    attempts: [1, 2, 0],
    errors: [null, { name: "TransformError", message: expect.stringContaining("JSON") }],
    values: [{ status: "own" }, { status: "own" }],
    times: [time, time, "never"],
  });
  for (const file of outputs.files)
    expect(JSON.parse(project.read(file))).toMatchObject({ id: "good", status: "success", outputs: { status: "own" } });
});

test("the run, secrets and files", async () => {
  const project = await compiled(
    "secrets: [DEPLOY]\ninputs:\n  path: string",
    `
step it type=cli parse=lines {
  command: |
    test -d {{ run.dir }} && echo {{ run.id }}
    printf %s {{ secrets.DEPLOY }} | wc -c
    echo {{ file("built-in.txt") }} {{ file(inputs.path) }}
}
output { lines: steps.it }`,
    { "built-in.txt": "then", "later.txt": "then" },
  );
  for (const name of ["built-in.txt", "later.txt"]) project.write(name, "now");
  project.env.DEPLOY = "hunter2";
  expect(outputsOf(await project.run("--run-id", "r1", "--path", "later.txt")).lines).toEqual(["r1", "7", "then now"]);
});
