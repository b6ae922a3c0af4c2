// Expressions in the sandbox give what they would in a script, or refuse.
import { expect, test } from "vitest";
import { equal, field, matches, ordered, text } from "../../runtime-lib/temporal/workflow/values.js";

const KEY = "⟦secret:KEY⟧";

test.each([
  [KEY, KEY, true],
  [KEY, "", false],
  [KEY, null, false],
  [`key ${KEY}`, "ok", false],
  [`${KEY}!`, "ok", false],
  ["a", "aa", false],
  [{ key: KEY, n: 1 }, { key: "a", n: 2 }, false],
  [{ key: KEY, text: "a" }, { key: "a", text: "aa" }, false],
  ["⟦⟧secret:KEY⟧", "a", false],
])("%j == %j is %s whatever the secret", (left, right, result) => {
  expect([equal(left, right), equal(right, left)]).toEqual([result, result]);
});

test.each([
  () => equal("a", KEY),
  () => equal([`key ${KEY}.`], ["key a."]),
  () => equal("⟦secret-base64-1:KEY⟧", KEY),
  () => matches({ key: KEY }, "secret"),
  () => matches("a", KEY),
  () => field(KEY, "length"),
  () => field(KEY, 0),
  () => ordered(KEY),
  () => equal(1234, "⟦secret-number:KEY⟧"),
])("%s depends on the secret", (look) => {
  expect(look).toThrow("holds the secret KEY");
});

test("a bracket that only looks like a reference is one character", () => {
  expect([field("⟦⟧a", "length"), field("⟦⟧a", 0), matches("⟦⟧a", "^.a$")]).toEqual([2, "⟦⟧", true]);
});

test("a secret in JSON is spelled as it would be there", () => {
  expect(text([KEY, "⟦secret-trimmed:KEY⟧", "⟦secret-json:KEY⟧", "⟦secret-number:KEY⟧"])).toBe(
    '["⟦secret-json:KEY⟧","⟦secret-trimmed-json:KEY⟧","⟦secret-json-json:KEY⟧",⟦secret-digits:KEY⟧]',
  );
});
