import { test } from "vitest";
import { cli, expectClean, expectMarked, fenced } from "../support/checking.js";

const withInput = (schema: string) => fenced(cli("a", "true"), `inputs:\n  value: ${schema}`);

test.each([
  "{ type: integer, multipleOf: 5, default: «7» }",
  "{ type: string, format: email, default: «nobody» }",
  "{ type: string, not: { const: main }, default: «main» }",
  "{ type: array, uniqueItems: true, default: «[1, 1]» }",
  "{ type: array, items: { type: integer, minimum: 1 }, default: «[1, 0]» }",
  "{ type: object, minProperties: 1, default: «{}» }",
  "{ anyOf: [{ type: string, minLength: 3 }, { type: integer }], default: «ab» }",
])("a default that a run would refuse is an error: %s", (schema) => expectMarked("invalid-value", withInput(schema)));

test.each([
  "{ type: string, format: email, default: a@example.com }",
  "{ type: object, properties: { n: { type: integer, minimum: 1, default: 2 } }, default: {} }",
  '{ type: array, items: { $ref: "#/properties/least" }, default: [1] }\n  least: { type: integer, minimum: 1 }',
])("one that it would take is not: %s", (schema) => expectClean(withInput(schema)));
