// The shipped schemas and `wfc check` agree on files that have every key, and on each way to spoil those.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { Diagnostics } from "../../src/diagnostics/diagnostics.js";
import { readingFrom } from "../../src/frontends/buffers.js";
import { findWorkflows } from "../../src/frontends/discover.js";
import { flowai } from "../../src/frontends/flowai/format.js";
import { formatOf, isDataFile, parseData } from "../../src/frontends/read-any.js";
import { runner } from "../../src/frontends/runner/format.js";
import type { Json } from "../../src/ir/types.js";
import { inPackage } from "../../src/package-root.js";
import { checkFile } from "../../src/pipeline/compile.js";
import { exits, Project } from "../support/project.js";

const shipped = (name: string) => createRequire(import.meta.url)(`wfc/schemas/${name}.json`);
const ajv = new Ajv({ strictTypes: false });
const problemsOf = (name: string, value: unknown) => (ajv.validate(shipped(name), value) ? [] : ajv.errors);
const read = (path: string): Json => parse(readFileSync(path, "utf8"), { merge: true });

/** Set `WFC_MORE_WORKFLOWS` to a folder to try real files too. */
test("every workflow that `wfc check` passes fits its format's schema", async () => {
  const folders = [inPackage("examples"), inPackage("test", "fixtures", "every-key"), process.env.WFC_MORE_WORKFLOWS];
  const paths = folders
    .flatMap((folder) => (folder ? findWorkflows(folder, new Diagnostics()) : []))
    .filter(isDataFile);
  expect(paths.length).toBeGreaterThanOrEqual(7);
  for (const path of paths) {
    if ((await checkFile(path)).diagnostics.hasErrors) continue;
    const source = { path, text: readFileSync(path, "utf8") };
    const format = formatOf(parseData(source, new Diagnostics()), source);
    const name = format === flowai ? "flowai" : format === runner ? "runner" : "relayflows";
    expect.soft(problemsOf(name, read(path)), path).toEqual([]);
  }
  expect(problemsOf("relayflows-config", read(inPackage("examples", "relayflows-typescript", "flows.json")))).toEqual(
    [],
  );
});

/** Each copy of `value` with one key misspelt, left out, or given another value. */
function* spoilt(value: Json, at = ""): Iterable<{ how: string; value: Json }> {
  if (typeof value !== "object" || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    const having = (other: Json): Json =>
      Array.isArray(value) ? value.with(Number(key), other) : { ...value, [key]: other };
    for (const other of [null, -1, 1.5, 1e10, "other", [], {}])
      yield { how: `${at}/${key}: ${JSON.stringify(other)}`, value: having(other) };
    for (const deeper of spoilt(inner, `${at}/${key}`)) yield { ...deeper, value: having(deeper.value) };
    if (Array.isArray(value)) continue;
    const { [key]: _, ...others } = value;
    yield { how: `${at}/${key} left out`, value: others };
    yield { how: `${at}/${key} misspelt`, value: { ...others, [`${key}x`]: inner } };
  }
}

test.each([
  ["flowai", "workflow.yaml"],
  ["runner", "turns.json"],
  ["relayflows", "authored.flow.yaml"],
  ["relayflows", "compiled.flow.yaml"],
])("%s, %s: the schema refuses each unknown key, and nothing that `wfc check` takes", async (name, file) => {
  const path = inPackage("test", "fixtures", "every-key", file);
  const complaintsOf = async (value: Json) => {
    const text = file.endsWith(".json") ? JSON.stringify(value) : stringify(value);
    return (await checkFile(path, { readFile: readingFrom([[path, text]]) })).diagnostics.list();
  };
  const whole = read(path);
  const usual = await complaintsOf(whole);
  expect(usual.filter(({ severity }) => severity === "error")).toEqual([]);
  for (const { how, value } of spoilt(whole)) {
    const fits = problemsOf(name, value)?.length === 0;
    if (fits && !how.endsWith("misspelt")) continue;
    const complaints = (await complaintsOf(value)).filter(
      ({ message }) => !usual.some((old) => old.message === message),
    );
    if (fits)
      expect
        .soft(
          complaints.filter(({ code }) => code === "unknown-key"),
          how,
        )
        .toEqual([]);
    else expect.soft(complaints, how).not.toEqual([]);
  }
});

test("`wfc schema` prints what is shipped", async () => {
  const project = new Project();
  expect(exits(0, await project.wfc("schema")).stdout).toBe("flowai\nrunner\nrelayflows\nrelayflows-config\n");
  expect(JSON.parse(exits(0, await project.wfc("schema", "runner")).stdout)).toEqual(shipped("runner"));
  expect(exits(2, await project.wfc("schema", "flowia")).stderr).toContain("Did you mean `flowai`?");
});
