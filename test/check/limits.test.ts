import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { LIMITS } from "../../src/support/limits.js";
import { checkText, cli, expectClean, type Files, fenced } from "../support/checking.js";

const times = (count: number, part: (index: number) => string, separator = "\n") =>
  Array.from({ length: count }, (_, index) => part(index)).join(separator);
const nested = (open: string, inner: string, close: string, depth = LIMITS.nesting + 1) =>
  open.repeat(depth) + inner + close.repeat(depth);
const STEP = cli("a");
const INPUTS = "inputs: { s: string, n: number }";

describe("past a limit, wfc refuses", () => {
  const chain = Object.fromEntries(
    Array.from({ length: 40 }, (_, i) => [`${i}.md`, fenced(`import blocks from "./${i + 1}.md"`)]),
  );
  const flags = (name: string) => times(24, (i) => `${name}${i}: boolean`, ", ");
  test.each<[string, string, Files?]>([
    ["a huge file", fenced(STEP) + "x".repeat(LIMITS.fileBytes)],
    ["quotes in quotes", `${fenced(STEP)}${">".repeat(5000)} a`],
    ["lists in lists", fenced(STEP) + times(300, (i) => `${"  ".repeat(i)}- a`)],
    ["comments in comments", fenced(STEP) + "a <!-- ".repeat(5000)],
    ["deep YAML", fenced(STEP, `const: { a: ${nested("[", "1", "]")} }`)],
    ["a deep value", fenced(`output { a: ${nested("[", "1", "]")} }`)],
    ["a deep expression", fenced(cli("a", "true", `skip_if: ${nested("(", "true", ")")}`))],
    ["a long expression", fenced(cli("a", "true", `skip_if: ${times(1000, () => "true", " or ")}`))],
    [
      "deep groups",
      fenced(`${times(65, (i) => `loop p${i} { steps: [p${i + 1}], until: true, max: 1 }`)}\n${cli("p65")}`),
    ],
    [
      "an alias bomb",
      fenced(STEP, `const:\n  a0: &a0 [x]\n${times(30, (i) => `  a${i + 1}: &a${i + 1} [*a${i}, *a${i}, *a${i}]`)}`),
    ],
    [
      "a $ref bomb",
      fenced(
        cli(
          "a",
          "true",
          "parse: json",
          `out: { $ref: "#/$defs/d0", $defs: { d30: string, ${times(30, (i) => `d${i}: { anyOf: [${times(2, () => `{ $ref: "#/$defs/d${i + 1}" }`, ", ")}] }`, ", ")} } }`,
        ),
      ),
    ],
    ["a long chain of imports", fenced('import blocks from "./0.md"'), chain],
    [
      "a long chain of blocks",
      fenced(`${times(33, (i) => `block b${i} type=block { block: b${i + 1} }`)}\nblock b33 type=cli { command: ls }`),
    ],
    [
      "a result that doubles at each step",
      fenced(
        times(
          16,
          (i) => `step s${i} type=transform { input: ${i ? `steps.s${i - 1}` : 1}, expr: "({ a: input, b: input })" }`,
        ),
      ),
    ],
    [
      "shell functions that double at each call",
      fenced(cli("a", `f0() { :; }\n${times(30, (i) => `f${i + 1}() { f${i}; f${i}; }`)}\nf30 {{ inputs.s }}`), INPUTS),
    ],
    [
      "conditions that combine in too many ways",
      fenced(
        cli("a", "true", `skip_if: ${times(24, (i) => `inputs.a${i}`, " and ")}`) +
          cli("b", "true", `skip_if: ${times(24, (i) => `inputs.a${i} and inputs.b${i}`, " or ")}`),
        `inputs: { ${flags("a")}, ${flags("b")} }`,
      ),
    ],
  ])("%s", async (_, text, files) => {
    const { diagnostics } = await checkText(text, files);
    expect(diagnostics.list().map(({ code }) => code)).toEqual(["limit-exceeded"]);
  });
});

describe("below the limits, size is no obstacle", () => {
  const read = (i: number) => (i ? `echo {{ steps.s${i - 1}.stdout }}` : "true");
  test.each([
    ["10,000 steps", times(10_000, (i) => cli(`s${i}`, read(i)))],
    [
      "2,000 guards, each on the one before",
      times(2000, (i) =>
        cli(`s${i}`, read(i), i ? `skip_if: steps.s${i - 1}.status != "success"` : "skip_if: inputs.n > 1"),
      ),
    ],
    [
      "2,000 parallel steps, each of which needs the one before",
      `parallel p { steps: [${times(2000, (i) => `s${i}`, ", ")}] }\n${times(2000, (i) => cli(`s${i}`, read(i), `needs: [${i ? `s${i - 1}` : ""}]`))}`,
    ],
    ["a line of 5,000 placeholders", cli("a", `echo ${times(5000, () => "{{ inputs.s }}", " ")}`)],
  ])("%s", (_, workflow) => expectClean(fenced(workflow, INPUTS)));

  test("a file of mistakes is cut short, and says so", async () => {
    const { diagnostics } = await checkText(fenced(times(600, (i) => cli(`s${i}`, "true", "retyr: 1"))));
    expect([diagnostics.list().length, diagnostics.omitted]).toEqual([LIMITS.diagnostics, 600 - LIMITS.diagnostics]);
  });
});

test("docs/limits.md states each limit", () => {
  const page = readFileSync(inPackage("docs", "limits.md"), "utf8");
  const stated = Array.from(page.matchAll(/^\| ([\d,]+) /gm), ([, number = ""]) => Number(number.replaceAll(",", "")));
  expect(stated).toEqual(Object.values(LIMITS));
});
