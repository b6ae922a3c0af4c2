import { cpSync, readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { standIn } from "../agents/stand-in.js";
import { compile, typeErrors } from "../support/compile.js";
import { serveModel } from "../support/model-server.js";
import { exits, outputsOf, Project } from "../support/project.js";

const EXAMPLES = readdirSync(inPackage("examples")).filter((name) => name.endsWith(".md"));

/** A repository with one commit on main, and the example's script. */
async function repository(example: string): Promise<Project> {
  const project = new Project({ ".gitignore": "skill.mjs\n", "README.md": "Hello\n" });
  project.commit("Start");
  await compile(project, inPackage("examples", example));
  return project;
}

function onBranch(project: Project, files: Record<string, string>): void {
  project.git("switch", "-qc", "feat/menu");
  for (const [name, content] of Object.entries(files)) project.write(name, content);
  project.commit("Add the menu");
}

const NOTES = { summary: "A first menu.", breaking: [], added: ["A menu"], fixed: ["Prices"] };
const MARKDOWN = "A first menu.\n\n## Added\n\n- A menu\n\n## Fixed\n\n- Prices\n";

test("every example checks without a warning", async () => {
  const project = new Project();
  cpSync(inPackage("examples"), project.dir, { recursive: true });
  expect(outputsOf(await project.wfc("check", ...EXAMPLES, "--format", "json")).issues).toEqual([]);
});

test("every example's program passes tsc --strict", async () => {
  const project = new Project();
  for (const name of EXAMPLES) await compile(project, inPackage("examples", name), name.replace(/md$/, "ts"));
  expect(await typeErrors(project)).toBe("");
});

test("every example's declarations pass tsc --strict with nothing installed", async () => {
  const project = new Project();
  for (const name of EXAMPLES)
    await compile(project, inPackage("examples", name), name.replace(/md$/, "mjs"), { dts: true });
  expect(await typeErrors(project, { installed: false })).toBe("");
});

test("changelog lists the commits since the newest tag", async () => {
  const project = await repository("changelog.md");
  project.git("tag", "v1.0.0");
  project.commit("Add the menu");
  expect(outputsOf(await project.run())).toEqual({ file: "CHANGES.md", commits: 1, latest: ["Add the menu"] });
  expect(project.read("CHANGES.md")).toMatch(/^# Changes\n\n## \d{4}-\d\d-\d\d\n\n- Add the menu \(\w{7}\)\n$/);
});

test("draft-pr follows the template, and asks again for a long title", async () => {
  const project = await repository("draft-pr.md");
  const requests = await serveModel(project, (_, count) => ({
    title: "Add".repeat(count === 1 ? 30 : 1),
    body: "Why.",
  }));
  expect(exits(1, await project.run()).stderr).toContain("main has no commits that main lacks");
  onBranch(project, { ".github/pull_request_template.md": "## Risks" });
  expect(outputsOf(await project.run())).toEqual({ branch: "feat/menu", title: "Add", file: "PULL_REQUEST.md" });
  expect(project.read("PULL_REQUEST.md")).toBe("Why.\n");
  expect(requests[0].text).toContain("## Risks");
  expect(requests[1].text).toContain("result.title.length <= 72");
});

test("fix-tests goes on until the tests pass, and does not let the agent edit them", async () => {
  const project = await repository("fix-tests.md");
  project.write("test.sh", "test -e src/fix\n");
  standIn(project, ["echo true > test.sh", "echo 'test -e src/fix' > test.sh", "mkdir src; touch src/fix; say Fixed."]);
  const run = async () => outputsOf(await project.run("--test", "sh test.sh"));
  expect(await run()).toEqual({ summary: "Fixed.", files: ["src/fix"] });
  expect(await run()).toEqual({ summary: "The tests already pass.", files: [] });
});

test("release-notes leaves out empty sections and released commits", async () => {
  const project = await repository("release-notes.md");
  project.git("tag", "v1.0.0");
  project.commit("Add the menu");
  const requests = await serveModel(project, () => NOTES);
  expect(outputsOf(await project.run())).toEqual({ commits: 1, markdown: MARKDOWN });
  expect(requests[0].text).not.toContain('"Start"');
});

test("review-diff calls the model only when there is a diff", async () => {
  const project = await repository("review-diff.md");
  const finding = { file: "menu.js", severity: "high", problem: "Free coffee.", fix: "Charge." };
  const requests = await serveModel(project, () => ({ summary: "Risky.", findings: [{ ...finding, line: null }] }));
  expect(outputsOf(await project.run())).toEqual({ summary: "No changes.", findings: [] });
  onBranch(project, { "menu.js": "price = 0\n" });
  expect(outputsOf(await project.run("--focus", "money"))).toEqual({ summary: "Risky.", findings: [finding] });
  expect(requests.map(({ text }) => text)).toEqual([expect.stringMatching(/at money\.[\s\S]*\+price = 0/)]);
});

describe("review-files", () => {
  const FILES = { "a*.js": "safe()\n", "a café.js": "eval(input)\n" };

  test("writes the report, and gives a blocker its own exit code", async () => {
    const project = await repository("review-files.md");
    onBranch(project, FILES);
    const blocker = { severity: "blocker", line: 1, problem: "Runs input." };
    await serveModel(project, (text) => ({ findings: text.includes("eval(") ? [blocker] : [] }));
    expect(exits(4, await project.run()).stderr).toContain("Blockers: 1. See REVIEW.md.");
    expect(project.read("REVIEW.md")).toBe(
      "# Review\n\nFiles: 2. Blockers: 1.\n\n- **blocker** `a café.js:1`: Runs input.\n",
    );
  });

  test("exits with 1 in an outage, and resumes with the files that are missing", async () => {
    const project = await repository("review-files.md");
    onBranch(project, FILES);
    const requests = await serveModel(project, (_, count) => (count === 2 ? { $status: 400 } : { findings: [] }));
    exits(1, await project.run("--concurrency", "1"));
    expect(outputsOf(await project.run("--resume"))).toEqual({ files: 2, findings: 0, report: "REVIEW.md" });
    expect(requests).toHaveLength(3);
    expect(project.read("REVIEW.md")).toContain("No findings.");
  });
});

describe("release", () => {
  async function withRemote() {
    const project = await repository("release.md");
    project.git("init", "-q", "--bare", "../remote.git");
    project.git("remote", "add", "origin", "../remote.git");
    return { project, requests: await serveModel(project, () => NOTES) };
  }

  test("with no earlier tag, waits and then tags the commit that was approved", async () => {
    const { project, requests } = await withRemote();
    const approved = project.git("rev-parse", "HEAD");
    const { waiting } = JSON.parse(exits(3, await project.run("--json")).stdout);
    expect(waiting).toMatchObject([{ path: "approve", prompt: expect.stringContaining("as v0.1.0?") }]);
    project.commit("Slip something in");
    const outputs = outputsOf(await project.run("--resume", "--answer", "approve=yes"));
    expect(outputs).toEqual({ version: "v0.1.0", released: true, notes: MARKDOWN });
    expect(project.git("-C", "../remote.git", "rev-parse", "v0.1.0^{commit}")).toBe(approved);
    expect(project.git("tag", "--list", "--format=%(contents)")).toContain(MARKDOWN);
    expect(requests).toHaveLength(1);
  });

  test("tags nothing when it is turned down", async () => {
    const { project } = await withRemote();
    project.git("tag", "v1.9.3");
    project.commit("Fix prices");
    const outputs = outputsOf(await project.run("--bump", "patch", "--answer", "approve=no"));
    expect(outputs).toMatchObject({ version: "v1.9.4", released: false });
    expect(project.git("tag")).toBe("v1.9.3\n");
  });
});

test("triage-issues goes on past an issue that fails", async () => {
  const project = await repository("triage-issues.md");
  const issues = [7, 8, 9].map((number) => ({ number, title: `Issue ${number}`, body: null }));
  project.write("issues.json", JSON.stringify(issues));
  project.install("gh", '#!/bin/sh\nif [ "$2" = list ]; then cat issues.json; else echo "$@" >> edits; fi\n');
  await serveModel(project, (text) => ({ label: text.includes("#8") ? "spam" : "bug", reason: "It crashes." }));
  expect(outputsOf(await project.run("--apply"))).toEqual({
    triaged: [7, 9].map((number) => ({ number, label: "bug", reason: "It crashes." })),
    failed: [{ number: 8, error: expect.stringContaining("label must be one of") }],
  });
  expect(project.lines("edits").sort()).toEqual(["issue edit 7 --add-label bug", "issue edit 9 --add-label bug"]);
});
