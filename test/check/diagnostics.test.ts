// To add a case, put a workflow in test/fixtures/diagnostics, run this file with `--update`, and read what it wrote.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { noPaint } from "../../runtime-lib/progress/paint.js";
import { renderPretty } from "../../src/diagnostics/render-pretty.js";
import { inPackage } from "../../src/package-root.js";
import { checkFile } from "../../src/pipeline/compile.js";

const FIXTURES = inPackage("test", "fixtures", "diagnostics");

test.each(readdirSync(FIXTURES).filter((name) => name.endsWith(".md")))("%s", async (name) => {
  const { diagnostics } = await checkFile(join(FIXTURES, name));
  const shown = renderPretty(diagnostics.list(), noPaint).replaceAll(`${FIXTURES}/`, "");
  await expect(`${shown}\n`).toMatchFileSnapshot(join(FIXTURES, name.replace(/md$/, "txt")));
});
