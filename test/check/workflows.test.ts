// Types, flow and keys. Each row is a workflow; `⏎` is a line break, and `«…»` is where a mistake must be reported.
import { describe, expect, test } from "vitest";
import type { Code } from "../../src/diagnostics/catalogue/index.js";
import { buildFile } from "../../src/pipeline/compile.js";
import { expectClean, expectMarked, fenced, rows, withFiles } from "../support/checking.js";

const FRONTMATTER = `inputs:
  s: string
  n: number
  dry: boolean
  note?: string
  level: { enum: [low, mid, high] }
  files: [string]
  prs: [{ id: integer, title: string, body?: string }]
  meta: object
const: { limit: 3, names: [a, b], mode: fast }
llm: { provider: openai, model: gpt-4o-mini }`;

const FILES = {
  "sub.md": fenced(
    "output { size: inputs.name.length }",
    "inputs: { name: string, tries: { type: integer, default: 1 } }\noutputs: { size: integer }",
  ),
};

/** `$a(keys)` is a command step named `a`, `say(text)` one that prints the text, and `if(…)` a branch to `a` or `b`. */
function workflow(row: string): string {
  const text = row
    .replace(
      /\$(\w+)\((.*?)\)(?= |$)/g,
      (_, id, keys) => `step ${id} type=cli { command: "true"${keys && `, ${keys}`} }\n`,
    )
    .replace(/say\((.*?)\)(?= |$)/g, (_, said) => `step say type=cli {\n  command: |\n    echo ${said}\n}\n`)
    .replace(/if\((.*?)\)(?= |$)/g, (_, condition) => `branch pick {\n  if: ${condition}\n  then: a\n  else: b\n}\n`);
  return fenced(text.replace(/\n (?=\S)/g, "\n"), FRONTMATTER);
}

const RIGHT = rows`
  if(inputs.dry) $a(next: say) $b() say({{ steps.a.stdout }}{{ steps.b.stdout }})
  if(inputs.dry) $a(next: say) $b() say({{ steps.a.stdout ?? steps.b.stdout }} {{ steps.a.stdout or steps.b.stdout }})
  if(inputs.dry) $a(next: say) $b() say({{ inputs.dry ? steps.a.stdout : steps.b.stdout }})
  if(inputs.n > 3) $a(next: say) $b() say({{ steps.pick.matched ? steps.a.stdout : steps.b.stdout }})
  if(inputs.n > 3) $a(next: say) $b() say({{ steps.pick.target == "b" ? steps.b.stdout : "" }} {{ inputs.n <= 3 ? "" : steps.a.stdout }})
  if(inputs.dry) $a() $b(next: fail) output { x: steps.a.stdout }
  if(inputs.dry) step a type=fail { message: no } $b() say({{ steps.b.stdout }})
  if(inputs.note) step a type=cli { command: "echo {{ inputs.note }}" } $b()
  if(inputs.note != null and inputs.note.length > 2) $a() $b()
  if(inputs.note matches "^a") step a type=cli { command: "echo {{ inputs.note }}" } $b()
  if(not (inputs.s matches "fix #\d+" or const.mode == "slow")) $a() $b()
  if("{{ inputs.dry }}") $a() $b()
  if({{ inputs.n >= const.limit }}) $a() $b()
  if(inputs.meta.anything) $a() $b()
  if(inputs.files.length) $a() $b()
  $a(skip_if: inputs.dry) $b(skip_if: inputs.dry, stdin: steps.a.stdout)
  $a(skip_if: inputs.dry) $b(skip_if: inputs.dry or inputs.n > 1, stdin: steps.a.stdout)
  $a(skip_if: inputs.dry) $b(skip_if: steps.a.status != "success", stdin: steps.a.stdout)
  $a(skip_if: inputs.dry) $b(skip_if: steps.a.status == "skipped", stdin: steps.a.stdout)
  $a(skip_if: inputs.dry) $b(skip_if: not steps.a, stdin: steps.a.stdout)
  $a(skip_if: inputs.dry) say({{ steps.a.status }} {{ steps.a.attempts }} {{ steps.a.error }} {{ steps.a.$status }})
  $a(skip_if: inputs.level == "low") $b(skip_if: inputs.level != "high", stdin: steps.a.stdout)
  $a(skip_if: inputs.s != "x") $b(skip_if: inputs.s != "y") say({{ inputs.s == "x" ? steps.a.stdout : "" }})
  $a(skip_if: inputs.s == "x") $b(skip_if: inputs.s != "y", stdin: steps.a.stdout)
  $a(skip_if: inputs.files.length == 0) $b(skip_if: inputs.files.length < 1, stdin: steps.a.stdout)
  $a(skip_if: inputs.n < 1) $b(skip_if: inputs.n < 5, stdin: steps.a.stdout)
  $a(skip_if: inputs.s == "") $b(skip_if: not inputs.s, stdin: steps.a.stdout)
  $a(fallback: b, next: say) $b(stdin: steps.a.error.message) say({{ steps.a.stdout ?? steps.b.stdout }})
  $a(allow_failure: true) say({{ steps.a.exit_code }} {{ steps.a.stderr }} {{ steps.a.error.message }})
  $a(fallback: fail, fail_message: "no {{ inputs.s }}") say({{ steps.a.outputs.stdout }} {{ steps.a.result_path }})
  $a(parse: json, out: { status: integer }) $b(skip_if: steps.a.status == 200 and steps.a.$status == "success")
  $a(parse: lines) $b(each: steps.a, key: item, concurrency: const.limit, stdin: item) say({{ steps.b[0].stdout }})
  $a(each: inputs.prs, key: "pr-{{ item.id }}", skip_if: not item.body, stdin: item.body)
  $a(each: inputs.files, allow_failure: true) say({{ steps.a.$failures.length }} {{ steps.a[0].stdout ?? "" }})
  $a(each: [1, 2], verify: [{ if: result.exit_code == index }, { contains: "{{ item }}" }])
  parallel p { steps: [a, b] } $a() $b(needs: [a], stdin: steps.a.stdout) say({{ steps.p.by_step.a.stdout }} {{ steps.p.results[1].stdout }} {{ steps.b.stdout }})
  loop l { steps: [a, b], until: steps.b.exit_code == 0, max: 3 } $a(stdin: steps.b.stdout ?? "") $b(allow_failure: true) say({{ steps.l.iterations }} {{ steps.b.stdout }})
  loop l { steps: [a], until: index == 2, max: inputs.n } $a(stdin: index > 0 ? steps.a.stdout : "")
  loop l { steps: [a, b], until: index == 2, max: 3 } $a(skip_if: index == 0, stdin: steps.b.stdout) $b()
  loop l { steps: [a], while: index < 2, max: 3 } $a() say({{ steps.a.stdout ?? "" }})
  loop l { steps: [a, b], each: inputs.prs } $a(stdin: item.title) $b(stdin: steps.a.stdout) say({{ steps.l[0].b.stdout }})
  $a() $b(run_on: failure, stdin: "{{ run.error }}") $c(run_on: success, stdin: steps.a.stdout) $d(run_on: always, stdin: steps.a.stdout ?? run.id)
  step c type=call { workflow: ./sub.md, with: { name: inputs.s } } $a(skip_if: steps.c.size > 1)
  step g type=human_input { prompt: Go?, choices: [yes, no], default: no } $a(skip_if: steps.g.answer == "no")
  step g type=human_input { prompt: Which?, choices: inputs.files } $a(skip_if: steps.g.answer == "x")
  step g type=human_input { prompt: Which?, schema: { n: integer }, default: { n: 1 } } $a(skip_if: steps.g.answer.n > 1)
  step u type=tool { tool: util.complete, with: { a: { b: inputs.n } } } $a(skip_if: steps.u.a.b > 1)
  step t type=tool { tool: git.tag_list } step l type=tool { tool: git.log, with: { base: steps.t.latest, limit: inputs.n } }
  step t type=tool { tool: git.log, out: { commits: [{ subject: string }] } }
  step t type=tool { tool: file.write, with: { path: index.html, content: List the next steps. } }
  step m type=llm { prompt: Hi, schema: { type: string, description: string } } say({{ steps.m.type }} {{ steps.m.description }})
  step m type=llm { prompt: Hi, schema: { items: [string] } } say({{ steps.m.items[0] }})
  step m type=llm { prompt: Hi, schema: { type: { enum: [bug, idea] }, title: string } } say({{ steps.m.title }})
  step m type=llm { prompt: Hi, schema: { type: array, items: { type: object, properties: { a: { type: [string, "null"] } }, required: [a] } } } say({{ steps.m[0].a }})
  step m type=llm { prompt: Hi, schema: { $ref: "#/$defs/n", $defs: { n: { properties: { kids: { items: { $ref: "#/$defs/n" } } }, required: [kids] } } } } say({{ steps.m.kids[0].kids }})
  step t type=transform { input: inputs.n, expr: { twice: input * 2 } } say({{ steps.t.twice }})
  step t type=tool { tool: file.write, with: { path: input.txt, content: "item.json" } }
  step t type=transform { input: inputs.files, expr: "input.map(f => ({ f }))" } step u type=transform { each: steps.t, input: item.f, expr: input.trim() }
  loop l { steps: [t], until: steps.t.n > 3, max: 5 } step t type=transform { input: steps.t.n ?? 0, expr: "({ n: input + 1 })" }
  step t type=transform { input: inputs.s, expr: "({ status: input })" } $a(skip_if: steps.t.status == "x")
  step t type=transform { input: inputs.prs, expr: "input.find(p => p.id > 1)" } $a(skip_if: not steps.t)
  step t type=transform { input: inputs.s, expr: "input.match(/a/)" } $a(skip_if: steps.t == null)
  step t type=transform { input: inputs.dry, expr: "input ? 'a' : 'b'" } $a(skip_if: steps.t == "a")
  step t type=transform { input: inputs.dry, expr: "input ? { a: 1 } : { b: 2 }" } say({{ steps.t.a ?? 0 }})
  step t type=transform { expr: "Date.now()" } say({{ steps.t }})
  $a(each: inputs.files, allow_failure: true) $b(each: steps.a, skip_if: not item, stdin: item.stdout)
  $a(each: inputs.files, allow_failure: true) step t type=transform { input: steps.a, expr: "input.filter(Boolean).map(r => r.stdout)", out: [string] }
  $a(skip_if: inputs.dry) $b(each: steps.a ? [1] : [])
  parallel p { steps: [l, c] } loop l { steps: [a], until: true, max: 2 } $a() $c(needs: [l], stdin: steps.a.stdout)
  block t type=cli retry=1 { command: "echo {{ inputs.s }}" } step a type=block { block: t, retry: 2 } say({{ steps.a.stdout }})
  step a-1 type=cli command="echo hi" timeout=5m cache=false {} say({{ steps.a-1.stdout }})
`;

describe("a right workflow", () => {
  test.each(RIGHT)("is accepted: %s", (row) => expectClean(workflow(row), FILES));

  test("also builds", async () => {
    for (const row of RIGHT) {
      const { files } = await withFiles(workflow(row), FILES, (path) => buildFile(path, "skill.ts"));
      expect(files, row).toBeDefined();
    }
  });
});

const WRONG: Partial<Record<Code, string[]>> = {
  "may-not-have-run": rows`
    if(inputs.dry) $a(next: say) $b() say({{ «steps.a.stdout» }})
    if(inputs.dry) $a(next: say) $b() say({{ inputs.dry ? «steps.b.stdout» : "" }})
    if(inputs.dry) $a() $b() output { x: «steps.b.stdout» }
    $a(skip_if: inputs.dry) $b(skip_if: inputs.dry and inputs.n > 1, stdin: «steps.a.stdout»)
    $a(skip_if: inputs.dry) $b(skip_if: «steps.a.exit_code» == 0)
    $a(skip_if: inputs.n < 5) $b(skip_if: inputs.n < 1, stdin: «steps.a.stdout»)
    $a(skip_if: inputs.n == 0) $b(skip_if: inputs.n > 0, stdin: «steps.a.stdout»)
    $a(fallback: b, next: end) $b(stdin: «steps.a.stdout»)
    $a(parse: text, allow_failure: true) say({{ «steps.a» }})
    $a() $b(run_on: always, stdin: «steps.a.stdout»)
    loop l { steps: [a], until: index == 2, max: 3 } $a(stdin: «steps.a.stdout»)
    loop l { steps: [a], until: index == 2, max: 3 } $a(skip_if: inputs.dry) $b(stdin: «steps.a.stdout»)
    loop l { steps: [a, b], until: index == 2, max: 3 } $a(skip_if: index == 0, stdin: «steps.b.stdout») $b(skip_if: index == 0)
    loop l { steps: [a], while: inputs.dry, max: 3 } $a() say({{ «steps.a.stdout» }})
  `,
  "may-be-absent": rows`
    say({{ «inputs.note» }})
    step t type=tool { tool: file.read, with: { path: «inputs.note» } }
    $a(each: inputs.files, allow_failure: true) say({{ «steps.a[0].stdout» }})
  `,
  "read-too-early": rows`
    $a(stdin: steps.«a».stdout)
    $a(stdin: steps.«b».stdout) $b()
    parallel p { steps: [a, b] } $a() $b(stdin: steps.«a».stdout)
    loop l { steps: [a], each: inputs.files } $a() say({{ steps.«a».stdout }})
  `,
  "unknown-name": rows`
    say({{ inputs.«z» }} {{ const.«limt» }})
    block t type=cli { command: "echo {{ inputs.«z» }}" } step a type=block { block: t } step b type=block { block: t }
  `,
  "unknown-field": rows`
    $a() say({{ steps.a.«output» }})
    $a(each: inputs.prs, stdin: item.«name»)
    $a(each: inputs.files) say({{ steps.a.«stdout» }})
    $a(verify: [{ if: result.«ok» }])
    step c type=call { workflow: ./sub.md, with: { name: x } } say({{ steps.c.«name» }})
    step t type=tool { tool: git.log, out: { count: integer } } say({{ steps.t.«commits» }})
  `,
  "type-mismatch": rows`
    $a(each: «inputs.s»)
    $a(each: «inputs.meta»)
    $a(each: inputs.prs, key: «item»)
    $a(each: inputs.files, concurrency: «inputs.s»)
    $a(skip_if: «inputs.s» > 3)
    $a(skip_if: «inputs.n» matches "1")
    $a(cwd: «inputs.files»)
    step c type=call { workflow: ./sub.md, with: { name: «inputs.n» } }
    step t type=tool { tool: git.log, with: { limit: «"5"» } }
    step t type=tool { tool: git.log, with: { limit: «1.5» } }
    step t type=tool { tool: git.log, with: «[main]» }
    step t type=tool { tool: util.complete, with: { a: «inputs.s» }, out: { a: number } }
    step g type=human_input { prompt: Go?, choices: [yes, no], default: «maybe» }
    step g type=human_input { prompt: Go?, choices: «inputs.s» }
  `,
  "missing-field": rows`
    step c type=call { workflow: ./sub.md, with: «{ tries: 2 }» }
    step «t» type=tool { tool: file.read }
  `,
  "unexpected-field": rows`
    step c type=call { workflow: ./sub.md, with: { name: x, «colour»: red } }
    step t type=tool { tool: git.current_branch, with: { «base»: main } }
  `,
  "impossible-comparison": rows`
    $a(skip_if: inputs.dry == «"true"»)
    $a(skip_if: inputs.level != «"hihg"»)
    $a(skip_if: «inputs.files == inputs.s»)
    $a() $b(skip_if: steps.a.status == «"ok"»)
    $a() $b(skip_if: steps.a.stdout == «0»)
  `,
  "constant-condition": rows`
    $a(skip_if: «inputs.meta»)
    $a(skip_if: not «inputs.files»)
    $a(skip_if: «"{{ inputs.n }} > 3"»)
    $a(skip_if: inputs.s == "a" or «"b"»)
    $a(skip_if: inputs.dry ? «inputs.files» : false)
  `,
  "invalid-expression": rows`
    $a(skip_if: inputs.dry «&&» inputs.dry)
    $a(skip_if: «dry»)
    $a(skip_if: inputs.s == «main»)
    say({{ inputs.n «+» 1 }})
    say({{ «input».s }})
    say({{ run.«name» }})
    $a(skip_if: 1 < inputs.n «<» 3)
  `,
  "text-like-expression": rows`
    $a(stdin: «input.s», cwd: «item.folder», env: { ID: «run.id», TOKEN: «secrets.NPM_TOKEN» })
    $a() $b(stdin: «step.a.stdout»)
    $a(stdin: "Hello «{inputs.s}» and «\${const.limit}»")
    $a(stdin: «inputs.n + 1»)
  `,
  "invalid-regex": rows`
    $a(skip_if: inputs.s matches «"[a"»)
    $a(verify: [{ matches: «"(a"» }])
  `,
  "out-of-scope": rows`
    say({{ «item» }} {{ «index» }} {{ «result» }} {{ «run.error» }})
    loop l { steps: [a], until: index > 1, max: 2 } $a(stdin: "{{ «item» }}")
  `,
  "invalid-jump": rows`
    $a(next: «a»)
    $a(next: «b») loop l { steps: [b], until: true, max: 2 } $b()
    loop l { steps: [a], until: true, max: 2 } $a(fallback: «b») $b()
    $a(next: «b») $b(run_on: always)
  `,
  "unknown-step": rows`
    $a(next: «deplyo») $b() $deploy() say({{ steps.deploy.stdout }})
    if(inputs.dry) $a(next: «sya») $b() say({{ steps.a.stdout ?? steps.b.stdout }})
    branch p { if: inputs.dry, then: «aa», else: b } $a() $b() say({{ steps.b.stdout }})
    parallel p { steps: [a, b] } $a() $b(needs: [«c»])
  `,
  "invalid-needs": rows`
    parallel p { steps: [a, b] } $a(needs: [«b»]) $b(needs: [a])
    parallel p { steps: [a] } $a(needs: [«a»])
    $z() parallel p { steps: [a] } $a(needs: [«z»])
  `,
  "unreachable-step": rows`
    step a type=fail { message: no } step «b» type=cli { command: ls } $c()
  `,
  "duplicate-name": rows`
    $a() step «a» type=tool { tool: git.current_branch } say({{ steps.a.branch }})
  `,
  "unknown-key": rows`
    $a(«retyr»: 2)
    step a type=cli «timout»=5s { command: ls }
    step a type=cli { «cmd»: ls }
    step a «typ»=cli { command: ls }
    $a(budget: { «max_dollars»: 2 })
    step m type=llm { prompt: Hi, schema: string, llm: { «temprature»: 0 } }
    step m type=llm { prompt: Hi, schema: { type: string, «minLenght»: 2 } }
    branch p { if: inputs.dry, then: a, «otherwise»: end } $a()
  `,
  "misplaced-key": rows`
    $a(«choices»: [yes, no])
    $a(«if»: inputs.dry)
    $a(«needs»: [b])
    $a(«concurrency»: 2)
    step m type=llm { prompt: Hi, schema: string, «temperature»: 0 }
    parallel p { steps: [a] } $a(«next»: end)
  `,
  "missing-key": rows`
    loop «l» { steps: [a], until: true } $a()
    loop «l» { steps: [a], max: 3 } $a()
    step «m» type=llm { prompt: Hi }
    branch «p» { if: inputs.dry, then: a } $a()
    step a type=cli {⏎  «command»:⏎}
  `,
  "conflicting-keys": rows`
    loop l { steps: [a], until: true, «while»: true, max: 3 } $a()
    loop l { steps: [a], each: inputs.files, «max»: 3 } $a()
  `,
  "invalid-value": rows`
    $a(retry: «-1», timeout: «soon», cache: «maybe», retry_backoff: «quadratic», run_on: «error»)
    $a(retry: «[1]», allow_failure: «1», env: «PATH», next: «[b]», parse: «yaml», recovery: «{}»)
    $a(each: inputs.files, concurrency: «0»)
    $a(each: inputs.files, key: «inputs.s»)
    $a(each: [a, b, «a»], key: item)
    $a(each: [{ id: 1 }, { id: «1» }], key: item.id)
    step a type=«shell» { command: ls }
    step a type=fail { exit_code: «1» }
    step m type=llm { prompt: «""», schema: string }
    step g type=human_input { prompt: Go?, choices: [a, «a»] }
    step t type=tool { tool: git.log, with: { limit: 1 }, timeout: «0» }
    loop l { steps: [a], until: true, max: «0» } $a()
  `,
  "invalid-schema": rows`
    $a(parse: json, out: { a: «str», b: «[]», c: «string[]», d: «[string, number]» })
    $a(parse: json, out: { type: integer, minimum: 5, maximum: «1» })
    $a(parse: json, out: { type: string, enum: «[1, 2]» })
    $a(parse: json, out: { $ref: «"#/$defs/x"» })
  `,
  "wrong-out": rows`
    $a(out: { «count»: number })
    $a(parse: lines, out: «string»)
  `,
  "misplaced-child": rows`
    parallel p { steps: [a, «c»] } $a() $b()
    parallel p { steps: [a, «a»] } $a()
  `,
  "include-cycle": rows`
    step c type=call { workflow: «./skill.md» }
  `,
};

describe.each(Object.entries(WRONG) as [Code, string[]][])("%s", (code, cases) => {
  test.each(cases)("%s", (row) => expectMarked(code, workflow(row), FILES));
});

describe("the frontmatter", () => {
  const STEP = "step a type=cli { command: ls }";
  test.each(rows`
    inputs: { type: string, items: [string], properties: object }
    inputs: { n: { type: integer, default: 3, minimum: 1, description: How many } }
    inputs: { tags: { type: array, items: string, default: [] }, mode: { enum: [a, b], default: a } }
    inputs: { tags: { type: [string], default: [a] } }
    inputs: { x: { type: any, default: 1 } }
    inputs: { kind: { type: string, default: string } }
    inputs:⏎outputs: {}⏎version: 0.1⏎runeflow: "0.5"⏎license: MIT⏎allowed-tools: [Bash]
  `)("accepts %s", (frontmatter) => expectClean(fenced(STEP, frontmatter)));

  test.each<[Code, string]>([
    ["type-mismatch", "inputs: { n: { type: number, default: «three» } }"],
    ["invalid-value", "inputs: { n: { type: number, minimum: 1, default: «0» } }"],
    ["invalid-value", "inputs: { n: { type: string, pattern: ^v, default: «x» } }"],
    ["type-mismatch", "inputs: { n: { enum: [a, b], default: «c» } }"],
    ["type-mismatch", "inputs: { o: { n: { type: integer, default: «1.5» } } }"],
    ["invalid-value", "inputs: { n: { type: «strng», default: a } }"],
    ["invalid-value", "inputs: { n: { type: string, required: «false» } }"],
    ["invalid-value", "inputs: «[a, b]»"],
    ["invalid-value", "secrets: [«a-b»]"],
    ["unknown-key", "«input»: { a: string }"],
    ["ignored-key", "«author»: me"],
    ["ignored-key", "«date»: today\n«tags»: [a]"],
    ["duplicate-key", "name: a\n«name»: b"],
    ["missing-field", "«outputs»: { n: number }"],
  ])("%s: %s", (code, frontmatter) => expectMarked(code, fenced(STEP, frontmatter)));
});
