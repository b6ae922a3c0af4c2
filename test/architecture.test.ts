// Holds the rules of docs/architecture.md.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { WRITERS } from "../src/frontends/writers.js";
import { inPackage } from "../src/package-root.js";

/** A part may import only those in the rows below its own. */
const LAYERS = [
  ["cli", "library"],
  ["mcp"],
  ["hosts", "init", "inspect", "lsp", "tools", "watch"],
  ["cache"],
  ["pipeline"],
  ["codegen", "extensions"],
  ["check", "frontends"],
  ["bundling", "graph", "shell", "typescript"],
  ["builtins", "diagnostics"],
  ["ir"],
  ["support"],
  ["package-root"],
  ["runtime-lib"],
];

/** Words of a contract with users' files and programs, which hold a format's name without being about the format. */
const CONTRACTS = [
  /(\\`){3}runeflow/, // The Markdown fence, in a workflow that wfc itself writes.
  /RUNEFLOW_[A-Z_]+|runeflow_(run|resume|validate)|"\.runeflow"|"runeflow(-registry)?"/,
  /relayflows-(agent-cli|adapter)-v1|@relayflows\/surface/,
  /to\?: "runeflow".*/, // The library's declarations import nothing.
];

const FORMATS = Object.keys(WRITERS);

const modules = ["src", "runtime-lib"].flatMap((root) =>
  readdirSync(inPackage(root), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => ({ path: join(root, name), text: readFileSync(inPackage(root, name), "utf8") })),
);

const imports = modules.flatMap(({ path, text }) =>
  Array.from(text.matchAll(/(?:from |import |import\()"(\.[^"]+)\.js"/g), ([, target]) => ({
    from: path,
    to: join(dirname(path), target),
  })),
);

const partOf = (path: string) => path.replace(/^src\//, "").split(/[/.]/)[0];
const depthOf = (path: string) => LAYERS.findIndex((parts) => parts.includes(partOf(path)));
const formatOf = (path: string) => FORMATS.find((format) => path.startsWith(`src/frontends/${format}/`));

test("every part has its layer", () => {
  expect([...new Set(modules.map(({ path }) => partOf(path)))].sort()).toEqual(LAYERS.flat().sort());
});

test("imports point down", () => {
  expect(imports.length).toBeGreaterThan(modules.length);
  expect(imports.filter(({ from, to }) => partOf(from) !== partOf(to) && depthOf(to) <= depthOf(from))).toEqual([]);
});

test("codegen knows no frontend", () => {
  expect(imports.filter(({ from, to }) => partOf(from) === "codegen" && partOf(to) === "frontends")).toEqual([]);
});

test("a format's folder is imported only by itself, and by the lists of formats beside it", () => {
  const isList = (path: string) => dirname(path) === "src/frontends";
  expect(imports.filter(({ from, to }) => formatOf(to) && formatOf(to) !== formatOf(from) && !isList(from))).toEqual(
    [],
  );
});

test("outside the frontends, no code names a format", () => {
  // "runner" is also a machine of GitHub's, so only its use as a value counts.
  const names = /runeflow|flowai|relayflows|"runner"/i;
  // The catalogue's examples are in one format or another.
  const code = modules.filter(({ path }) => !/^src\/(frontends|diagnostics\/catalogue)\//.test(path));
  const mentions = code.flatMap(({ path, text }) =>
    text
      .split("\n")
      .filter((line) => !/^\s*(\/\/|\/?\*)/.test(line))
      .filter((line) =>
        names.test(CONTRACTS.reduceRight((rest, contract) => rest.replace(new RegExp(contract, "g"), ""), line)),
      )
      .map((line) => `${path}: ${line.trim()}`),
  );
  expect(mentions).toEqual([]);
});
