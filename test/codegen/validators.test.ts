import { createRequire } from "node:module";
import { Ajv2020 } from "ajv/dist/2020.js";
import { transformSync } from "esbuild";
import fc from "fast-check";
import { expect, test } from "vitest";
import { conform, type Validator } from "../../runtime-lib/validator.js";
import { surelyFits } from "../../src/codegen/surely-fits.js";
import { compileValidators } from "../../src/codegen/validators.js";
import type { JsonSchema } from "../../src/ir/schema.js";
import { ANY, arrayOf, INTEGER, NULL, NUMBER, OBJECT, objectOf, STRING, union } from "../../src/ir/types.js";

const sourceOf = (schema: JsonSchema, keepsNull = false) =>
  compileValidators([{ name: "valid", schema, fillsDefaults: false, keepsNull }]);

function validatorOf(schema: JsonSchema, keepsNull = false): Validator {
  const module = { exports: {} as { valid: Validator } };
  const { code } = transformSync(sourceOf(schema, keepsNull), { format: "cjs" });
  new Function("module", "require", code)(module, createRequire(import.meta.url));
  return module.exports.valid;
}

const accept = (schema: JsonSchema, value: unknown) => conform(value, validatorOf(schema), (text) => new Error(text));

test("a check's validator judges an optional null, where others drop it", () => {
  const schema: JsonSchema = { properties: { n: { type: "number" } } };
  const check = validatorOf(schema, true);
  expect(accept(schema, { n: null })).toEqual({});
  expect(() => conform({ n: null }, check, (text) => new Error(text))).toThrow("n must be number");
});

const TREE = { properties: { a: { type: "array", items: { $ref: "#" } } }, required: ["a"] };

test.each<[JsonSchema, unknown, string]>([
  [{ type: ["string", "null"] }, 1, "the value must be string or null"],
  [
    { properties: { a: { items: { type: "integer" } } }, required: ["b"] },
    { a: [1, 1.5] },
    "b is missing; a[1] must be integer",
  ],
  [{ properties: {}, additionalProperties: false }, { x: 1 }, "x is not declared"],
  [{ allOf: [{ properties: { a: {} } }], unevaluatedProperties: false }, { a: 1, x: 1 }, "x is not declared"],
  [{ required: ["constructor"] }, {}, "constructor is missing"],
  [{ enum: ["a", 1] }, "b", 'the value must be one of ["a",1]'],
  [{ const: { a: 1 } }, {}, 'the value must be {"a":1}'],
  [{ minimum: 3 }, 2, "the value must be >= 3"],
  [{ multipleOf: 5 }, 2, "the value breaks the schema's `multipleOf` of 5"],
  [{ maxLength: 2 }, "abc", "the value must have at most 2 characters"],
  [{ minItems: 2 }, [], "the value must have at least 2 items"],
  [{ pattern: "^v\\d" }, "x", "the value must match /^v\\d/"],
  [{ format: "date" }, "today", "the value must be a valid date"],
  [{ uniqueItems: true }, [1, 1], "the value breaks the schema's `uniqueItems`"],
  [TREE, { a: [{ a: [{}] }] }, "a[0].a[0].a is missing"],
  [{ items: { type: "string" } }, Array(10).fill(0), "[7] must be string; and 2 more"],
])("%j refuses %j", (schema, value, message) => {
  expect(() => accept(schema, value)).toThrow(message);
});

test("an optional field's null is dropped from a copy, and a required one's is kept", () => {
  const value = { note: null, size: null };
  const schema = { properties: { note: { type: "string" }, size: { type: "null" } }, required: ["size"] };
  expect(accept(schema, value)).toEqual({ size: null });
  expect(value).toHaveProperty("note");
});

test("violations are reported through one helper", () => {
  expect(sourceOf({ type: "object", ...TREE })).not.toContain("schemaPath");
});

test("a text in a schema that looks like ajv's own code stays as it is", () => {
  const report = 'const err0 = {instancePath,schemaPath:"#",keyword:"type",params:{}};';
  const text = `${report}if(vErrors === null){vErrors = [err0];}else {vErrors.push(err0);}errors++;`;
  expect(accept({ properties: { [text]: { const: text } }, required: [text] }, { [text]: text })).toHaveProperty([
    text,
  ]);
});

test("shortened validators decide as ajv's own do", () => {
  const { schema: schemas } = fc.letrec<{ schema: JsonSchema }>((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom({ type: "string" }, { type: "integer" }, { enum: ['"', 1] }, { minLength: 1 }, {}),
      fc.record({ items: tie("schema"), contains: tie("schema") }),
      fc.record({ properties: fc.record({ a: tie("schema") }), required: fc.constant(["a"]) }),
      fc.record({ additionalProperties: tie("schema"), propertyNames: tie("schema") }),
      fc.record({ anyOf: fc.tuple(tie("schema"), tie("schema")) }),
      fc.record({ oneOf: fc.tuple(tie("schema"), tie("schema")), not: tie("schema") }),
    ),
  }));
  const values = [null, "", '"', 1, 1.5, [], [1], ["a", 1], {}, { a: 1 }, { a: "x", b: [] }, { a: { a: [1] } }];
  const ajv = new Ajv2020({ strict: false, allErrors: true });
  const property = fc.property(schemas, (schema) => {
    const [ours, theirs] = [validatorOf(schema), ajv.compile(schema)];
    expect(values.map((value) => ours(value))).toEqual(values.map((value) => theirs(value)));
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

const NAMED = { type: "object", properties: { name: { type: "string" } } };

test.each([
  [true, INTEGER, { type: "number" }],
  [false, NUMBER, { type: "integer" }],
  [false, ANY, { type: "string" }],
  [false, STRING, { type: "string", minLength: 1 }],
  [true, arrayOf(STRING), { type: "array", items: { type: "string" } }],
  [true, objectOf({ "name?": STRING, more: ANY }), NAMED],
  [false, objectOf({ "name?": STRING }), { ...NAMED, required: ["name"] }],
  [false, objectOf({ name: union([STRING, NULL]) }), NAMED],
  [false, OBJECT, NAMED],
])("a validator can be left out: %s, for %j and %j", (expected, type, schema) => {
  expect(surelyFits(type, schema)).toBe(expected);
});
