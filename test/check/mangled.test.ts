import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { noPaint } from "../../runtime-lib/progress/paint.js";
import { CATALOGUE } from "../../src/diagnostics/catalogue/index.js";
import { exampleFiles } from "../../src/diagnostics/explain.js";
import { renderJson } from "../../src/diagnostics/render-machine.js";
import { renderPretty } from "../../src/diagnostics/render-pretty.js";
import { inPackage } from "../../src/package-root.js";
import { checkText } from "../support/checking.js";

const filesIn = (...folder: string[]) =>
  readdirSync(inPackage(...folder))
    .filter((name) => name.endsWith(".md"))
    .map((name) => readFileSync(inPackage(...folder, name), "utf8"));

const SAMPLES = [
  ...Object.values(CATALOGUE).map(({ example }) => exampleFiles(example).right),
  ...filesIn("test", "fixtures", "diagnostics"),
];

const piece = fc.constantFrom(
  ..."{}[]()\"'`:,#|>-?!&*\\$. \t\n=",
  ...["{{", "}}", "```", "---", "\r\n", "\n  ", "🙂", "\uE0000\uE001", "<<E", "$((", ":::", "<!--", "> "],
  ...["steps.", "item", "__proto__", "constructor", "null", " ?? ", "each: ", "needs: [a]", "loop l {", "step a "],
);
const edit = fc.record({ at: fc.nat({ max: 2000 }), cut: fc.nat({ max: 12 }), insert: fc.option(piece, { nil: "" }) });
const mangled = fc
  .tuple(fc.constantFrom(...SAMPLES), fc.array(edit, { minLength: 1, maxLength: 4 }))
  .map(([sample, edits]) =>
    edits.reduce((text, { at, cut, insert }) => {
      const start = (at * 7919) % (text.length + 1);
      return text.slice(0, start) + insert + text.slice(start + (cut > 6 ? 0 : cut));
    }, sample),
  );

test("mangled text never throws, and each diagnostic lies inside its file", () =>
  fc.assert(
    fc.asyncProperty(mangled, async (text) => {
      const list = (await checkText(text)).diagnostics.list();
      for (const { span, message, help } of list) {
        expect(0 <= span.start && span.start <= span.end && span.end <= span.source.text.length, message).toBe(true);
        expect(help, message).not.toBe("");
      }
      expect(renderPretty(list, noPaint)).not.toMatch(/\[object |NaN/);
      expect(JSON.parse(renderJson(list)).issues).toHaveLength(list.length);
    }),
    { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 1000) },
  ));
