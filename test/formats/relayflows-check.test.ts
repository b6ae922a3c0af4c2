import { describe, expect, test } from "vitest";
import { checkFile } from "../../src/pipeline/compile.js";
import { rows } from "../support/checking.js";
import { Project } from "../support/project.js";
import { expectFindings } from "./relayflows-and-runner.support.js";

const TYPES = {
  RUN: "type: deterministic, command: 'true'",
  ASK: "type: llm, prompt: Hi",
  WORK: "type: agent, instruction: Go",
};
const expand = (text: string) => text.replace(/\b(RUN|ASK|WORK)\b/g, (word) => TYPES[word as keyof typeof TYPES]);
const checkFlow = (text: string, files = {}) => expectFindings({ "a/x.flow.yaml": expand(text), ...files });
const checkSteps = (steps: string) => checkFlow(`version: 0.1.0\ncli: claude\nsteps: [${steps}]`);
const STEPS = "steps: [{ id: a, RUN }]";

describe("the flow", () => {
  test.each([
    "«missing-key:name»: x",
    "version: «invalid-value:'0.2.0'»",
    ...rows`
      name: «invalid-value:''»⏎description: «invalid-value:3»⏎«unknown-key:model»: m
      agents: «invalid-value:[a]»
      agents: { a: «missing-key:{ cli: claude }», b: { cli: claude, model: m, «unknown-key:role»: r } }
      triggers: []⏎budget: $20/day
      budget: «invalid-value:$0.1234567/run»
      budget: { tokens: 0, dollars: 0.5, wallclock: «invalid-value:1.5s» }
      budget: { tokens: 1, «conflicting-keys:maxTokens»: 1 }
      budget: { maxDollars: «invalid-value:0.5», maxTokensIn: «invalid-value:-1», window: day, pricing: frozen }
      «needs-hosted-service:triggers»: [{ id: t, executor: e }]⏎«needs-hosted-service:workspace»: 'r: readonly'
      «needs-hosted-service:tools»: { fs: a }⏎«needs-hosted-service:communication»: { links: [] }
    `.map((row) => `version: 0.1.0\n${row}`),
  ])("%s", (head) => checkFlow(`${head}\n${STEPS}`));

  test("needs a step", () => checkFlow("version: 0.1.0\nsteps: «format-rule:[]»"));

  test("of the older format is told so", () =>
    expectFindings({ "old.yaml": "version: «obsolete-format:'1.0'»\nswarm: {}\nworkflows: []" }));

  test("is not mistaken for another tool's file", () =>
    expectFindings({ "ci.yml": "«no-workflow:»version: 2.1\nworkflows: { build: {} }" }));
});

describe("steps", () => {
  test.each(rows`
    { id: a, RUN, dependsOn: [b] }, { id: b, RUN, requirements: { execution: batch, network: true, expectedDurationMs: 1 } }
    { id: a, RUN, dependsOn: [«unknown-step:flow»] }, { id: «duplicate-name:a», RUN }
    { id: a, RUN, dependsOn: [«invalid-needs:b»] }, { id: b, RUN, dependsOn: [a] }
    { id: a, type: «invalid-value:human», question: q }, { id: b, RUN, dependsOn: [a], input: { x: { step: a } } }
    «missing-key:{ id: a, run: ls }», «invalid-value:text», { id: «invalid-value:1», RUN }
    { id: a, RUN, dependsOn: «invalid-value:b», maxIterations: «invalid-value:'2'», transportRetries: «invalid-value:-1» }
    { id: a, RUN, lease_ms: «invalid-value:900001», timeoutMs: «invalid-value:0», onNonZero: «invalid-value:ignore» }
    { id: a, type: agent, «unknown-key:task»: Go }, { id: b, ASK, «misplaced-key:timeoutMs»: 1, «misplaced-key:agent»: x }
    { id: a, WORK, timeoutMs: «invalid-value:3600001» }, { id: b, WORK, maxIterations: 2, «conflicting-keys:timeoutMs»: 1 }
    { id: a, WORK, cwd: «invalid-value:/a» }, { id: b, WORK, cwd: «invalid-value:a/../b» }, { id: c, WORK, cwd: «invalid-value:'s3://b'» }, { id: d, WORK, cwd: .a/b }
    { id: a, WORK, surfaces: { workspace: [{ surface: «invalid-value:repo/» }], streams: [{ stream: s }], external: [/a/b, 'pr://a/b', «invalid-value:/»] } }
    { id: a, WORK, permissions: { «setting-not-honoured:networkAllowlist»: [a.test], fileGlobs: [«invalid-value:''»] } }
    { id: a, WORK, resume: «invalid-value:-x» }, { id: b, WORK, cli: opencode, «format-rule:resume»: x }, { id: c, WORK, agent: «format-rule:nobody» }
    { id: a, WORK, «needs-hosted-service:transport»: relay, «needs-hosted-service:memory»: {}, «needs-hosted-service:secrets»: [A] }, { id: b, WORK, transport: direct }
    { id: a, «needs-hosted-service:slack»: { post: hi } }, { id: b, RUN, dependsOn: [a] }
    { id: a, type: llm, prompt: 'Use «format-advice:{{prev}}»' }, { id: b, type: deterministic, command: "echo '{{.Id}}{{end}}'" }
  `)("%s", checkSteps);
});

describe("bindings", () => {
  const SOURCE =
    "{ id: a, ASK, output: { required: [r], properties: { list: { prefixItems: [{}] }, ref: { $ref: '#' } } } }";
  test.each(rows`
    { id: b, RUN, input: { x: { step: a }, y: { step: a, path: [list, 0] }, z: { step: a, path: [] } } }
    { id: b, RUN, input: { x: { step: a, path: «format-rule:[r]» }, y: { step: a, path: «format-rule:[list, 1]» }, z: { step: a, path: «format-rule:[ref, list]» } } }
    { id: b, RUN, input: { x: { step: «unknown-step:z» }, y: { step: «format-rule:c» }, z: «invalid-value:a» } }, { id: c, RUN }
    { id: b, RUN }, { id: c, RUN, input: { x: { step: «format-rule:b» }, y: { step: a, path: [«invalid-value:-1»] } } }
    { id: b, RUN, verification: { type: json_schema, schema: { properties: { n: {} } } } }, { id: c, RUN, input: { x: { step: b, path: «format-advice:[n]» } } }
  `)("%s", (steps) => checkSteps(`${SOURCE}, ${steps}`));
});

describe("verification", () => {
  test.each(rows`
    RUN, verification: «invalid-value:[{ type: exit_code }]»
    RUN, verification: { type: «invalid-value:contains», value: x }
    RUN, verification: «missing-key:{ value: x }»
    RUN, verification: { type: exit_code, expect: «invalid-value:1» }
    ASK, verification: { type: «format-rule:exit_code» }
    ASK, output: { type: object }, «conflicting-keys:verification»: { type: output_contains, value: x }
    RUN, verification: { type: output_contains, value: «invalid-value:''» }
    RUN, verification: { type: regex_match, pattern: 'a«format-rule:(?=b)»', flags: «invalid-value:g» }
    RUN, verification: { type: regex_match, pattern: «invalid-regex:'a('» }
    RUN, verification: { type: regex_match, pattern: '[(?=]\\1', in_output_at: «format-advice:[verdict]» }
    RUN, verification: { type: word_count_bounds, min: 3, max: «invalid-value:2» }
    ASK, verification: { type: references_input, input_key: «format-rule:x» }
    RUN, verification: «missing-key:{ type: subprocess_gate }»
    RUN, verification: «format-advice:{ type: artifact_exists, path: a }»
    RUN, verification: { type: steps_green, ids: [«format-rule:asks», runs, «duplicate-name:runs», «format-rule:a»] }
    RUN, verification: { type: json_schema, schema: «format-advice:true» }
    ASK, output: { type: «invalid-schema:text», properties: { a: «invalid-schema:string» }, «format-advice:requird»: [a], own: 1 }
    ASK, output: { $schema: «invalid-schema:'http://json-schema.org/draft-03/schema#'», $ref: «invalid-schema:'#/nowhere'» }
    ASK, output: { not: { $ref: «invalid-schema:'#'» } }
    ASK, output: { items: { $ref: '#n' }, $defs: { n: { $anchor: n, items: { $ref: '#' } } } }
  `)("%s", (step) => checkSteps(`{ id: asks, ASK }, { id: runs, RUN }, { id: a, ${step} }`));
});

describe("the compiled dialect", () => {
  test.each(rows`
    { id: a, RUN, depends_on: [], timeout_ms: 5, on_non_zero: record, verification: {} }
    { id: a, WORK, recovery_mode: inspect, permissions: { file_globs: [a] }, «unknown-key:maxIterations»: 1 }
    { id: a, RUN, dependsOn: [], timeoutMs: 5, «unknown-key:max_iterations»: 1 }
    { id: a, RUN, verification: { output_contains: a, «conflicting-keys:json_schema»: { type: object } } }
    { id: a, RUN, retry: { initial_backoff_ms: 100, max_backoff_ms: 60000, multiplier: «invalid-value:3», jitter_percent: 20, max_transport_retries: 2 } }
  `)("%s", checkSteps);
});

describe("flows.json", () => {
  const flow = (steps: string, head = "") => `version: 0.1.0\n${head}\nsteps: [${steps}]`;

  test("gives the CLI from further up", () => checkFlow(flow("{ id: a, ASK }"), { "flows.json": '{"cli":"codex"}' }));

  test("hides those further up", () =>
    checkFlow(flow("{ id: «format-rule:a», ASK }"), { "flows.json": '{"cli":"codex"}', "a/flows.json": "{}" }));

  test("limits the models, of unused agents too", () =>
    checkFlow(
      flow(
        "{ id: a, ASK, model: m }, { id: b, ASK, model: «format-rule:M» }",
        "agents: { x: { cli: claude, model: «format-rule:n» } }",
      ),
      {
        "flows.json": '{"cli":"claude","models":["m"],"mcp":{},"plugins":[],"deploy":{"bucket":"b"}}',
      },
    ));

  test("has its own mistakes reported there, and only there", () =>
    checkFlow(flow("{ id: a, ASK }"), {
      "flows.json": '{"cli":«invalid-value:3»,"models":["m",«duplicate-name:"m"»],«unknown-key:"colour"»:1}',
    }));
});

test("a chain of 1,000 steps is checked", async () => {
  const steps = Array.from({ length: 1000 }, (_, n) => `  - { id: s${n + 1}, RUN, dependsOn: [s${n}] }`);
  const project = new Project({
    "x.yml": expand(["version: 0.1.0", "steps:", "  - { id: s0, RUN }", ...steps].join("\n")),
  });
  expect((await checkFile(project.at("x.yml"))).diagnostics.list()).toEqual([]);
});
