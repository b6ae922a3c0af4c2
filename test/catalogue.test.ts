import { describe, expect, test } from "vitest";
import { CATALOGUE } from "../src/diagnostics/catalogue/index.js";
import { diagnosticsPage, exampleFiles } from "../src/diagnostics/explain.js";
import { WRITERS } from "../src/frontends/writers.js";
import { buildFile, checkFile } from "../src/pipeline/compile.js";
import { convertFile } from "../src/pipeline/convert.js";
import { Project } from "./support/project.js";

describe.each(Object.entries(CATALOGUE))("%s", (code, { example, onlyInBuild, onlyInImport, target }) => {
  async function codesOf(text) {
    const name = example.file ?? "skill.md";
    const file = new Project({ [name]: text, ...example.files }).at(name);
    const { diagnostics } = await examine(file);
    return diagnostics.list().map((diagnostic) => diagnostic.code);
  }

  async function examine(file) {
    if (example.isRuntime) return checkFile("examples/changelog.md", { runtime: file });
    if (!onlyInImport) return onlyInBuild ? buildFile(file, "skill.mjs", { target }) : checkFile(file);
    const writer = await WRITERS[onlyInImport.to]();
    return convertFile(file, writer, writer.usualPath, onlyInImport);
  }

  test("its wrong example draws it and nothing else", async () => {
    // What only `build` refuses is a warning in `check`.
    const warnings = code === "cannot-build" ? ["not-built-in"] : [];
    expect(await codesOf(exampleFiles(example).wrong)).toEqual([...warnings, code]);
  });

  test("its right example is clean", async () => {
    expect(await codesOf(exampleFiles(example).right)).toEqual([]);
  });
});

test("docs/diagnostics.md is the catalogue", async () => {
  await expect(diagnosticsPage()).toMatchFileSnapshot("../docs/diagnostics.md");
});
