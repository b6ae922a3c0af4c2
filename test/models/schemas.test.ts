// The mock refuses a strict schema that breaks OpenAI's rules, so each of these also shows that its form is accepted.
import { expect, test } from "vitest";
import { answerFormatOf } from "../../src/codegen/answer-format.js";
import type { StepOf } from "../../src/ir/workflow.js";
import { checkFile } from "../../src/pipeline/compile.js";
import { compiled } from "../support/compile.js";
import { OPENAI, serveModel } from "../support/model-server.js";
import { outputsOf, Project, skill } from "../support/project.js";

const NODE = `{ type: object, properties: { kids: { type: array, items: { $ref: "#/$defs/node" } }, tag: { type: string } }, required: [kids] }`;

/** `sent` is the model's answer, and `read` what later steps see. */
const CASES = [
  {
    schema: "{ items: [{ name: string, note?: string }] }",
    strict: true,
    sent: { items: [{ name: "a", note: null }] },
    read: { items: [{ name: "a" }] },
  },
  {
    schema: "{ level?: { enum: [low, high] }, size: { type: [number, 'null'] } }",
    strict: true,
    sent: { level: null, size: null },
    read: { size: null },
  },
  { schema: "[string]", strict: true, sent: { result: ["a"] }, read: ["a"] },
  { schema: "[integer]", strict: true, sent: [1], read: [1] },
  { schema: "boolean", strict: true, sent: { result: false }, read: false },
  { schema: "{ enum: [yes, no] }", strict: true, sent: { result: "no" }, read: "no" },
  { schema: "{ result: string }", strict: true, sent: { result: "own" }, read: { result: "own" } },
  { schema: "{ oneOf: [{ a: string }, { b: number }] }", strict: true, sent: { result: { b: 1 } }, read: { b: 1 } },
  {
    schema: "{ score: { type: integer, minimum: 1, maximum: 5 } }",
    strict: true,
    sent: { score: 5 },
    read: { score: 5 },
  },
  {
    schema: `{ $ref: "#/$defs/node", description: A tree, $defs: { node: ${NODE} } }`,
    strict: true,
    sent: { result: { kids: [{ kids: [], tag: null }], tag: "top" } },
    read: { kids: [{ kids: [] }], tag: "top" },
  },
  { schema: "object", strict: false, sent: { any: { thing: null } }, read: { any: { thing: null } } },
  { schema: "{ data: any }", strict: false, sent: { data: [1] }, read: { data: [1] } },
  {
    schema: "{ type: object, additionalProperties: { type: number }, description: By name }",
    strict: false,
    sent: { a: 1 },
    read: { a: 1 },
  },
  {
    schema: "{ type: object, allOf: [{ a: string }, { b: number }] }",
    strict: false,
    sent: { result: { a: "a", b: 1 } },
    read: { a: "a", b: 1 },
  },
];

test("schemas go out in a form that OpenAI takes, and answers come back in the author's", async () => {
  const steps = CASES.map(
    ({ schema }, index) => `step s${index} type=llm {\n  prompt: Answer.\n  schema: ${schema}\n}`,
  );
  const output = `output { all: [${CASES.map((_, index) => `steps.s${index}`)}] }`;
  const project = await compiled(OPENAI, [...steps, output].join("\n"));
  const requests = await serveModel(project, (_, count) => CASES[count - 1].sent);
  expect(outputsOf(await project.run()).all).toEqual(CASES.map(({ read }) => read));
  for (const [index, { schema, strict }] of CASES.entries()) {
    const { response_format, text } = requests[index];
    expect(response_format.json_schema, schema).toMatchObject({ strict, schema: { type: "object", properties: {} } });
    expect(text.includes("matching this schema"), schema).toBe(!strict);
  }
});

async function formatOf(llm: string, schema: string) {
  const project = new Project({
    "skill.md": skill(`llm: { ${llm} }`, `step ask type=llm {\n  prompt: Hi\n  schema: ${schema}\n}`),
  });
  const { typed } = await checkFile(project.at("skill.md"));
  return answerFormatOf(typed.workflow.steps[0] as StepOf<"llm">);
}

const optionalFields = (count: number) =>
  `{ ${Array.from({ length: count }, (_, index) => `f${index}?: string`).join(", ")} }`;

test.each([
  ["strict", "provider: anthropic, model: claude-sonnet-4-5", optionalFields(16)],
  ["loose", "provider: anthropic, model: claude-sonnet-4-5", optionalFields(17)],
  ["loose", "provider: google, model: gemini-2.5-flash", `{ $ref: "#/$defs/node", $defs: { node: ${NODE} } }`],
  ["loose", "provider: google, model: gemini-2.5-flash", "{ mixed: { enum: [1, one] } }"],
  ["loose", "provider: openai, model: gpt-4o", `${"{ a: ".repeat(11)}string${" }".repeat(11)}`],
  ["json", "provider: groq, model: llama-3.3-70b-versatile", "{ a: string }"],
  ["json", "provider: openai, model: local, structured: false", "{ a: string }"],
])("the mode is %s for %s", async (mode, llm, schema) => {
  expect((await formatOf(llm, schema)).mode).toBe(mode);
});

test("a constraint that strict mode lacks is told in words", async () => {
  const { schema } = await formatOf(
    "provider: openai, model: gpt-4o",
    "{ n: { type: number, minimum: 1, description: A score } }",
  );
  expect(schema.properties).toEqual({ n: { type: "number", description: "A score (minimum: 1)" } });
});
