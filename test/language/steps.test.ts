import { describe, expect, test } from "vitest";
import { compiled } from "../support/compile.js";
import { OPENAI, serveModel } from "../support/model-server.js";
import { exits, outputsOf } from "../support/project.js";

/** Runs each declaration as a step that may fail, and gives its result or its error's message. */
async function outcomesOf(declarations: string[], files?: Record<string, string>): Promise<unknown[]> {
  const steps = declarations.map((text, index) => `step s${index} allow_failure=true ${text}`);
  const reads = steps.map((_, index) => `  s${index}: steps.s${index}.$error.message ?? steps.s${index}`);
  const project = await compiled("", [...steps, "output {", ...reads, "}"].join("\n"), files);
  return Object.values(outputsOf(await project.run()));
}

describe("a command", () => {
  test("has its output parsed", async () => {
    const parsed = (how: string, printed: string) => `type=cli {\n  command: printf '${printed}'\n  parse: ${how}\n}`;
    expect(
      await outcomesOf([
        parsed("text", " a b \\n"),
        parsed("lines", "a\\r\\n\\n b\\n"),
        parsed("lines", ""),
        parsed("json\n  out: [{ n?: integer }]", '[{"n":1},{"n":null}]'),
        parsed("json\n  out: [integer]", "[1.5]"),
        parsed("json\n  out: any", "oops"),
      ]),
    ).toEqual([
      "a b",
      ["a", " b"],
      [],
      [{ n: 1 }, {}],
      expect.stringContaining("[0] must be integer"),
      expect.stringContaining("not JSON"),
    ]);
  });

  test("takes env, cwd and stdin", async () => {
    const project = await compiled(
      "inputs:\n  note?: string",
      `
step it type=cli parse=lines {
  command: |
    ls; echo "$VERSION \${NOTE-unset} $LIST"; cat
  cwd: sub dir
  env: { VERSION: 1.10, NOTE: inputs.note, LIST: [1, a] }
  stdin: { deep: [true] }
}
output { lines: steps.it }`,
      { "sub dir/here": "" },
    );
    expect(outputsOf(await project.run()).lines).toEqual(["here", '1.10 unset [1,"a"]', '{"deep":[true]}']);
  });
});

test("a transform works on a copy, and must give JSON of its type", async () => {
  const transform = (expr: string, more = "") => `type=transform {\n  expr: "${expr}"\n  ${more}\n}`;
  expect(
    await outcomesOf([
      transform("[3, 1, 2]", "out: [number]"),
      transform("input.sort()", "input: steps.s0 ?? []"),
      transform("{ a: 1, b: undefined } // why"),
      transform("JSON.parse('1')", "out: string"),
      transform("{ seen: new Set([1]) }", "out: any"),
      transform("(() => { for (;;); })()", "timeout: 50"),
    ]),
  ).toEqual([
    [3, 1, 2],
    [1, 2, 3],
    { a: 1 },
    expect.stringContaining("the value must be string"),
    expect.stringContaining("a Set or Map is not JSON"),
    expect.stringContaining("Timed out"),
  ]);
});

test("each check of `verify` passes what is right and names what is not", async () => {
  const checks: [passes: string, misses: string, message: string][] = [
    ["contains: all", "contains: none", 'must contain "none"'],
    ["matches: '^ALL', flags: i", "matches: '^ALL'", "must match /^ALL/"],
    ["contains: hm, in: result.stderr", "contains: all, in: result.stderr", "in result.stderr"],
    ["word_count: { min: 2, max: 2 }", "word_count: { max: 1 }", "has 2 words"],
    ["schema: { stdout: string }", "schema: { type: number }, in: result.stdout", "must be number"],
    ["if: result.exit_code == 0", "if: result.stdout.length > 99", "result.stdout.length > 99"],
    ["command: 'test -f spec.md'", "command: 'echo broke; false'", "broke"],
    ["file_exists: sub", "file_exists: spec.md/below", "spec.md/below does not exist"],
    ["file_not_empty: spec.md", "file_not_empty: sub/empty", "is empty"],
    ["file_not_empty: spec.md", "file_not_empty: sub", "is a folder"],
    [
      "contains_section: { path: spec.md, value: Scope }",
      "contains_section: { path: spec.md, value: Risks }",
      'no heading "Risks"',
    ],
    [
      "frontmatter_field: { path: spec.md, field: verdict, allowed: [pass] }",
      "frontmatter_field: { path: spec.md, field: verdict, allowed: [fail] }",
      "must be one of fail",
    ],
    [
      "artifact: { path: spec.md, sections: [Risks], fields: [verdict] }",
      "artifact: { path: spec.md, fields: [owner] }",
      "fields owner",
    ],
  ];
  const step = (check: string) =>
    `type=cli {\n  command: "echo all good; echo hm >&2"\n  cwd: work\n  verify: [{ ${check} }]\n}`;
  const files = {
    "work/spec.md": '---\r\nverdict: "pass" # sure\r\n---\r\n## Scope ##\r\n# Risks and costs\r\n',
    "work/sub/empty": "",
  };
  expect(
    await outcomesOf(
      checks.flatMap(([passes, misses]) => [step(passes), step(misses)]),
      files,
    ),
  ).toEqual(
    checks.flatMap(([, , message]) => [expect.objectContaining({ exit_code: 0 }), expect.stringContaining(message)]),
  );
});

test("a gate with a schema takes only JSON of that type", async () => {
  const project = await compiled(
    "",
    "step form type=human_input {\n  prompt: How many?\n  schema: { count: integer, note?: string }\n}\noutput { count: steps.form.answer.count }",
  );
  exits(3, await project.run());
  expect(exits(2, await project.run("--resume", "--answer", 'form={"count":"2"}')).stderr).toContain(
    "count must be integer",
  );
  expect(outputsOf(await project.run("--resume", "--answer", 'form={"count":2}'))).toEqual({ count: 2 });
});

test("a verdict has its exit code, and a clean-up can read it", async () => {
  const project = await compiled(
    "",
    `
step up type=cli rerun=always { command: "echo up >> log" }
step verdict type=fail exit_code=9 {
  message: Not good enough.
  data: { score: 2 }
}
step down type=cli run_on=failure { command: "echo {{ run.failed_step }} {{ run.error }} {{ steps.verdict.status }} >> log" }`,
  );
  const { error } = JSON.parse(exits(9, await project.run("--json")).stdout);
  expect(error).toMatchObject({ step: "verdict", message: "Not good enough.", data: { score: 2 } });
  exits(9, await project.run("--resume"));
  expect(project.lines("log")).toEqual(Array(2).fill(["up", "verdict Not good enough. failed"]).flat());
});

test("a jump to `fail` ends the run with the step's `fail_message`", async () => {
  const project = await compiled(
    "inputs:\n  n: number",
    'branch big {\n  if: inputs.n > 9\n  then: end\n  else: fail\n  fail_message: "{{ inputs.n }} is small."\n}',
  );
  exits(0, await project.run("--n", "10"));
  expect(exits(1, await project.run("--n", "2")).stderr).toContain("2 is small.");
});

test("a budget covers all the items under it", async () => {
  const project = await compiled(
    `${OPENAI}\nconst: { items: [1, 2, 3, 4] }`,
    "step ask type=llm {\n  each: const.items\n  concurrency: 1\n  budget: { max_tokens: 200 }\n  prompt: Hi\n  schema: object\n}",
  );
  const requests = await serveModel(project, () => ({}));
  expect(JSON.parse(exits(1, await project.run("--json")).stdout).error.reason).toBe("budget_exceeded");
  expect(requests).toHaveLength(2);
});

test("a result that a person gives for a command in doubt must have its shape", async () => {
  const project = await compiled(
    "",
    'loop once cache=false max=1 on_max=continue { steps: [it] }\nstep it type=cli parse=lines { command: "kill -9 $PPID" }\noutput { lines: steps.it }',
  );
  await project.run();
  exits(3, await project.run("--resume"));
  expect(exits(2, await project.run("--resume", "--answer", "once[0]/it=[1]")).stderr).toContain("must be [string]");
  expect(outputsOf(await project.run("--resume", "--answer", 'once[0]/it=["a"]'))).toEqual({ lines: ["a"] });
});

test("a 64-bit integer in a command's JSON is given as text, since a number would round it", async () => {
  const step = 'step ids type=cli parse=json { command: "echo [9007199254740991, -9007199254740993]" }';
  const project = await compiled("", `${step}\noutput { ids: steps.ids }`);
  expect(outputsOf(await project.run())).toEqual({ ids: [9007199254740991, "-9007199254740993"] });
});

test("such an integer is found after a text with millions of escapes", async () => {
  const log = JSON.stringify(`${"\n".repeat(5_000_000)}\u2028", 9007199254740993\\`);
  const step = 'step big type=cli parse=json { command: "cat big.json" }';
  const project = await compiled("", `${step}\noutput { id: steps.big.id }`, {
    "big.json": `{ "log": ${log}, "id": 9007199254740993 }`,
  });
  expect(outputsOf(await project.run())).toEqual({ id: "9007199254740993" });
});
