import { describe, expect, test } from "vitest";
import { LIMITS } from "../../src/support/limits.js";
import { cli, fenced } from "../support/checking.js";
import { exits, Project, skill } from "../support/project.js";

const RIGHT = fenced(cli("a"));
const WRONG = fenced(cli("a", "true", "retyr: 1"));
const DOUBTFUL = fenced(cli("a", "[[ -f x ]]"));

test("a right workflow passes, also under the name validate and with warnings", async () => {
  const project = new Project({ "a.md": RIGHT, "b.md": DOUBTFUL });
  expect(exits(0, await project.wfc("validate", "a.md")).stderr).toBe("No problems in 1 workflow.\n");
  expect(exits(0, await project.wfc("check", "b.md")).stderr).toContain("warning[not-posix]");
});

test("files and folders are checked together, each file once", async () => {
  const project = new Project({
    "a.md": WRONG,
    "more/.hidden/b.md": WRONG,
    "more/README.md": "No workflow here.",
    "more/node_modules/c.md": WRONG,
  });
  const { stdout } = exits(1, await project.wfc("check", "a.md", "more", "./a.md", "--format", "json"));
  expect(JSON.parse(stdout).issues.map(({ file }) => file)).toEqual(["a.md", "more/.hidden/b.md"]);
});

test("in a folder, Markdown that cannot be read as text counts only if it holds a workflow", async () => {
  const project = new Project({
    "a.md": RIGHT,
    "latin.md": Buffer.from("Café", "latin1"),
    "wide.md": Buffer.from("\uFEFFNotes", "utf16le"),
    "huge.md": "Notes\n".repeat(LIMITS.fileBytes / 4),
  });
  exits(0, await project.wfc("check", "."));
  project.write("latin.md", Buffer.from(`Café\n\n${RIGHT}`, "latin1"));
  project.write("wide.md", Buffer.from(`\uFEFF${RIGHT.replaceAll("\n", "\r\n")}`, "utf16le"));
  const { stdout } = exits(1, await project.wfc("check", ".", "--format", "json"));
  expect(JSON.parse(stdout).issues.map(({ file }) => file)).toEqual(["latin.md", "wide.md"]);
});

test("--format json prints one object", async () => {
  const project = new Project({ "a.md": WRONG, "b.md": RIGHT });
  expect(JSON.parse(exits(1, await project.wfc("check", "a.md", "--format", "json")).stdout)).toEqual({
    valid: false,
    issues: [
      {
        ...{ file: "a.md", line: 5, column: 3, end_line: 5, end_column: 8, severity: "error", code: "unknown-key" },
        message: "`retyr` is not a key of a `cli` step.",
        help: "Did you mean `retry`?",
      },
    ],
  });
  const { stdout } = exits(0, await project.wfc("check", "b.md", "--format", "json"));
  expect(JSON.parse(stdout)).toEqual({ valid: true, issues: [] });
});

test("--format github prints annotations", async () => {
  const { stdout } = exits(1, await new Project({ "a,b.md": WRONG }).wfc("check", "a,b.md", "--format", "github"));
  expect(stdout).toBe(
    "::error file=a%2Cb.md,line=5,col=3,endColumn=8,title=unknown-key::`retyr` is not a key of a `cli` step.%0ADid you mean `retry`?\n",
  );
});

test("colour is for terminals, and a file's own escape codes never pass", async () => {
  const project = new Project({ "a.md": fenced(cli("a", "true", "retyr: 1 # \x1b[2J")) });
  expect((await project.wfc("check", "a.md")).stderr).not.toContain("\x1b");
  project.env.FORCE_COLOR = "1";
  expect((await project.wfc("check", "a.md")).stderr).toContain("\x1b[31m^^^^^");
});

describe("a bad file gets one clear message", () => {
  test.each<[string, Record<string, string | Uint8Array>, string]>([
    ["missing", { "b.md": RIGHT }, "there is no such file"],
    ["binary", { "a.md": Uint8Array.of(0x89, 0x50, 0, 0xff) }, "it is not UTF-8 text"],
    ["UTF-16", { "a.md": Buffer.from(`\uFEFF${RIGHT}`, "utf16le") }, "it is not UTF-8 text"],
    ["empty", { "a.md": "" }, "holds no workflow"],
    ["a folder without workflows", { "a.md/notes.txt": "" }, "the folder holds no workflow"],
    ["broken YAML", { "a.md": fenced(cli("a", "echo {{ inputs.x }}"), "inputs: { x: string") }, "not valid YAML"],
    ["unclosed frontmatter", { "a.md": `---\nname: x\n${RIGHT}` }, "The frontmatter is never closed"],
    ["an unclosed block", { "a.md": fenced("step a type=cli {\n  command: ls") }, "is never closed"],
  ])("%s", async (_, files, cause) => {
    const { stderr } = exits(1, await new Project(files).wfc("check", "a.md"));
    expect(stderr).toContain(cause);
    expect(stderr).toMatch(/\n1 error\. .*\n$/);
  });
});

test("a wrong call exits 2", async () => {
  const project = new Project({ "a.md": RIGHT });
  expect(exits(2, await project.wfc("check")).stderr).toContain("missing required argument");
  expect(exits(2, await project.wfc("check", "a.md", "--format", "xml")).stderr).toContain("pretty, json, github");
});

test("explain shows a code's examples, lists the codes, and suggests one", async () => {
  const project = new Project();
  expect(exits(0, await project.wfc("explain", "unknown-key")).stdout).toMatch(/Wrong:.*alow_failure.*Right:/s);
  expect(exits(0, await project.wfc("explain")).stdout).toContain("\nunknown-key\n");
  expect(exits(2, await project.wfc("explain", "unkown-key")).stderr).toContain("Did you mean `unknown-key`?");
});

const SPEC = {
  version: "0.1.0",
  steps: [{ id: "a", type: "deterministic", command: "ls", dependsON: [], prompt: "?" }],
};
const GRAPH = 'name: a\nversion: "1"\nnodes:\n  a:\n    type: merge\n    label: A\n    inptus: []\n    question: Go?\n';

test.each([
  [
    "a.md",
    skill("", "step a type=cli {\n  command: ls\n  retyr: 1\n  choices: [yes]\n}"),
    "retyr",
    "retry",
    "choices",
    "human_input",
  ],
  [".flowai-workflow/a/workflow.yaml", GRAPH, "inptus", "inputs", "question", "human"],
  ["a.flow.json", JSON.stringify(SPEC, null, 2), '"dependsON', "dependsOn", '"prompt', "llm"],
])(
  "one check of %s places a misspelt key and one of another kind",
  async (file, text, misspelt, meant, foreign, kind) => {
    const placeOf = (key: string) => {
      const lines = text.slice(0, text.indexOf(key)).split("\n");
      return { line: lines.length, column: lines.at(-1).length + 1 };
    };
    const { stdout } = exits(1, await new Project({ [file]: text }).wfc("check", file, "--format", "json"));
    const found = JSON.parse(stdout).issues.map(({ line, column, message, help }) => [
      { line, column },
      message + help,
    ]);
    expect(found).toEqual([
      [placeOf(misspelt), expect.stringContaining(`\`${meant}\``)],
      [placeOf(foreign), expect.stringContaining(kind)],
    ]);
  },
);
