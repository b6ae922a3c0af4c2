import { readdirSync, readFileSync } from "node:fs";
import { build } from "esbuild";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import * as published from "yaml";
import { eagerYaml } from "../../scripts/eager-yaml.js";
import { inPackage } from "../../src/package-root.js";

let eager: typeof published;

beforeAll(async () => {
  const { outputFiles } = await build({
    entryPoints: [inPackage("node_modules", "yaml", "browser", "index.js")],
    bundle: true,
    write: false,
    globalName: "yaml",
    plugins: [eagerYaml],
  });
  eager = new Function(`${outputFiles[0].text}; return yaml;`)();
});

function expectTheSame(text: string): void {
  expect(new eager.Lexer().lex(text)).toStrictEqual([...new published.Lexer().lex(text)]);
  expect(new eager.Parser().parse(text)).toStrictEqual([...new published.Parser().parse(text)]);
}

test("the bundled parser gives the library's tokens for the examples", () => {
  const files = readdirSync(inPackage("examples"), { recursive: true, encoding: "utf8" });
  const texts = files.filter((name) => /\.(ya?ml|json|md)$/.test(name));
  expect(texts.length).toBeGreaterThan(10);
  for (const name of texts) expectTheSame(readFileSync(inPackage("examples", name), "utf8"));
});

test("and for any mixture of YAML's signs, valid or not", () => {
  const signs =
    "a|b: |: |- |? |[|]|{|}|,|\"|'|\\|#|&x |*x|!t |!!str |>-|%YAML 1.2|---|...|\t| |  |\n|\n  |\r\n|\ufeff|é";
  const text = fc.string({ unit: fc.constantFrom("|", ...signs.split("|")), maxLength: 40, size: "max" });
  fc.assert(fc.property(text, expectTheSame), { numRuns: 2000 });
});
