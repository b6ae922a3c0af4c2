import { expect, test } from "vitest";
import { compiled } from "../support/compile.js";
import { exits } from "../support/project.js";
import { HANG_ONCE, interrupt, r1 } from "../support/runs.js";
import { withTool } from "../support/tool.js";

test("file.exists", async () => {
  const { call } = await withTool("file.exists", { "a/b.txt": "" });
  const found = await Promise.all(["a", "a/b.txt", "a/b.txt/c", ""].map((path) => call({ path })));
  expect(found.map(({ exists }) => exists)).toEqual([true, true, false, false]);
});

test("file.read", async () => {
  const { project, call, failure } = await withTool("file.read", { "a/text": "\uFEFFcafé\r\n" });
  project.write("binary", Uint8Array.of(0xff, 0));
  expect(await call({ path: "a/text" })).toEqual({ content: "café\r\n", path: "a/text" });
  expect((await call({ path: "binary", encoding: "base64" })).content).toBe("/wA=");
  expect(await failure({ path: "binary" })).toContain("binary is not UTF-8 text. Set `encoding`");
  expect(await failure({ path: "binary", encoding: "ebcdic" })).toContain('Unknown encoding "ebcdic"');
  expect(await failure({ path: "a" })).toContain("a is a folder");
  expect(await failure({ path: "gone" })).toMatch(/no such file.*gone/);
});

test("file.write", async () => {
  const { project, call, failure } = await withTool("file.write");
  const path = "new folder/deep/a.txt";
  expect(await call({ path, content: "a first text" })).toEqual({ path, written: true });
  await call({ path, content: "one\n" });
  await call({ path, content: "two", append: true });
  expect(project.read(path)).toBe("one\ntwo");
  expect(await failure({ path })).toContain("content is missing");
  expect(await failure({ path: `${path}/below`, content: "" })).toContain("not a directory");
});

test.each([
  ["whole", "é\né\n", "é\né\n"],
  ["whole, and another's text after it", "é\né\nmore\n", "é\né\nmore\n"],
  ["cut off within a character", Buffer.from("é\né").subarray(0, -1), "é\né\n"],
  ["not begun", "é\n", "é\né\n"],
  ["not begun, and another's text in its place", "é\nmore\n", "é\nmore\né\n"],
])("an append that a kill left %s is there once after a resume", async (_, left, expected) => {
  const step = `step add type=tool {
    tool: file.write
    with: { path: notes, content: "é\\n", append: true }
    after: "${HANG_ONCE}"
  }`;
  const project = await compiled("", step, { notes: "é\n" });
  await interrupt(project);
  expect(project.read("notes")).toBe("é\né\n");
  project.write("notes", left);
  exits(0, await r1(project));
  expect(project.read("notes")).toBe(expected);
  exits(0, await r1(project, "--rerun", "add"));
  expect(project.read("notes")).toBe(`${expected}é\n`);
});
