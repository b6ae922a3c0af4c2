import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { priceOf } from "../../src/builtins/prices.js";
import { PROVIDERS } from "../../src/builtins/providers.js";
import { USUAL_MODELS } from "../../src/init/models.js";
import { callsOf, standIn } from "../agents/stand-in.js";
import { API_KEY, serveModel } from "../support/model-server.js";
import { exits, outputsOf, Project, skill, WFC } from "../support/project.js";
import { cli, until } from "../support/runs.js";

const MANIFEST = JSON.stringify({ name: "shop", scripts: { lint: "x", test: "x" } });
const RIGHT = skill("", `${cli("greet", "echo hello", "parse=text")}\noutput { said: steps.greet }`);
const WRONG = RIGHT.replace("steps.greet", "steps.gret");

/** A repository with a commit, and a stand-in for npm that logs its calls. */
function repository(files: Record<string, string> = {}): Project {
  const project = new Project({ "package.json": MANIFEST, ...files });
  project.install("npm", '#!/bin/sh\necho "npm $*" >> ../log\ntest ! -e broken');
  project.commit("Add the cart");
  return project;
}

/** Gives the file that was written. */
async function init(project: Project, ...flags: string[]): Promise<string> {
  return /^Wrote (\S+),/m.exec(exits(0, await project.wfc("init", ...flags)).stderr)[1];
}

describe("without a key", () => {
  test("an empty folder gets a workflow that runs, and nothing is put anywhere else", async () => {
    const project = new Project();
    expect(await init(project, "--no-local-llm")).toBe(".runeflow/skills/overview.md");
    expect(readdirSync(project.env.HOME)).toEqual([]);
    expect(outputsOf(await project.wfc("skills", "run", "overview")).listing).toContain(".runeflow");
  });

  test("the project's own checks are run by its own package manager", async () => {
    const project = repository({ "pnpm-lock.yaml": "", Makefile: "typecheck:\n", "package.json": `\ufeff${MANIFEST}` });
    for (const name of ["pnpm", "make"]) project.install(name, `#!/bin/sh\necho "${name} $*" >> ../log`);
    exits(0, await project.wfc("run", await init(project)));
    expect(project.lines("../log")).toEqual(["pnpm run lint", "make typecheck", "pnpm run test"]);
  });

  test("a command that cannot work is not used, and a first run replaces no file", async () => {
    const manifest = JSON.stringify({ scripts: { test: 'echo "Error: no test specified" && exit 1' } });
    const project = repository({ "package.json": manifest, "Cargo.toml": "", "CHANGES.md": "Mine." });
    expect(outputsOf(await project.wfc("run", await init(project))).latest).toEqual(["Add the cart"]);
    expect([project.read("CHANGES.md"), project.exists("CHANGES-2.md")]).toEqual(["Mine.", true]);
  });

  test("--describe takes the nearest template, and says why", async () => {
    const { stderr } = exits(0, await repository().wfc("init", "--describe", "Write release notes for users"));
    expect(stderr).toMatch(/without a provider's key[\s\S]*template changelog/);
  });
});

describe("formats", () => {
  test.each([
    [["--format", "flowai"], ".flowai-workflow/review-code/workflow.yaml", 2],
    [["--to", "runner"], "workflows/review-code.json", 2],
    [["--format", "relayflows"], "checks.flow.yaml", 0],
    [["-o", "ci/docs.flow.json", "--context", "keep the README true"], "ci/docs.flow.json", 1],
    [["-o", "fix/workflow.yaml", "--template", "fix-tests"], "fix/workflow.yaml", 1],
  ])("%j writes %s, which runs", async (flags, file, turns) => {
    const project = repository();
    standIn(project, [""]);
    expect(await init(project, ...flags)).toBe(file);
    expect(exits(0, await project.wfc("run", file)).stderr).not.toContain("warning");
    expect(callsOf(project)).toHaveLength(turns);
  });

  test("a format that cannot name the installed agent gets the usual one", async () => {
    const project = repository();
    project.install("codex", "");
    expect(project.read(await init(project, "--template", "update-docs"))).toContain("cli: codex");
    expect(exits(0, await project.wfc("init", "--format", "runner")).stderr).toContain("needs claude on PATH");
  });

  test("--list says what each template fits and still needs, and writes nothing", async () => {
    const project = repository();
    const { stdout } = exits(0, await project.wfc("init", "--list"));
    expect(stdout).toMatch(/^TEMPLATE.*\nchecks +runeflow, relayflows\n/);
    expect(stdout).toMatch(/^draft-pr +runeflow +OPENAI_API_KEY, commits that main lacks$/m);
    expect(stdout.match(/^\S+ +(runeflow|all)/gm)).toHaveLength(10);
    expect(project.git("status", "--porcelain")).toBe("");
  });
});

describe("with a key", () => {
  test("a branch gets a pull request's draft against its own base, and --no-polish asks no model", async () => {
    const project = repository();
    project.git("branch", "-m", "trunk");
    project.git("switch", "-q", "-c", "discounts");
    project.commit("Add discounts");
    const requests = await serveModel(project, () => ({ title: "Add discounts", body: "Why." }));
    const file = await init(project, "--no-polish", "--model", "small", "--name", "My PR");
    expect([file, requests]).toEqual([".runeflow/skills/My-PR.md", []]);
    expect(outputsOf(await project.wfc("run", file)).title).toBe("Add discounts");
    expect(requests).toMatchObject([{ model: "small", text: expect.stringContaining("into trunk") }]);
  });

  test("a project with CI gets its failures explained", async () => {
    const project = repository({ ".github/workflows/ci.yml": "", broken: "" });
    await serveModel(project, () => ({ cause: "A typo.", next_steps: [] }));
    const outputs = outputsOf(await project.wfc("run", await init(project, "--no-polish")));
    expect(outputs).toMatchObject({ passed: false, cause: "A typo." });
  });

  test("of several keys, the one whose SDK the project uses wins, and then the one that its skills use", async () => {
    const project = repository({
      "package.json": JSON.stringify({ dependencies: { "groq-sdk": "1" } }),
      ".env": "OPENAI_API_KEY=a\nGROQ_API_KEY=b\nMISTRAL_API_KEY=c",
    });
    expect(project.read(await init(project, "--no-polish", "-o", "a.md"))).toContain("provider: groq");
    const asking = "step ask type=llm {\n  prompt: Hello\n  schema: string\n}";
    project.write(".runeflow/skills/old.md", skill("llm: { provider: mistral, model: theirs }", asking));
    expect(project.read(await init(project, "--no-polish", "-o", "b.md"))).toContain("mistral, model: theirs");
  });

  test("each provider has a usual model, whose price is known", () => {
    for (const provider of PROVIDERS.keys()) {
      const model = { kind: "literal", value: USUAL_MODELS[provider].model };
      expect(priceOf({ provider: { text: provider }, model }), provider).toBeDefined();
    }
  });

  test("polishing changes the words and nothing else", async () => {
    const project = repository();
    const requests = await serveModel(project, () => ({ description: "Review: the shop", guidance: "Mind $& cents." }));
    const plain = project.read(await init(project, "--no-polish"));
    const polished = project.read(await init(project, "--force", "--context", "review prices"));
    expect(requests[0].text).toMatch(/"shop"[\s\S]*Add the cart[\s\S]*review prices/);
    expect(polished).toMatch(/description: "Review: the shop"[\s\S]*\n\nMind \$& cents.\n\n```/);
    expect(polished.slice(polished.indexOf("```"))).toBe(plain.slice(plain.indexOf("```")));
  });

  test.each([
    ["adds steps", { description: "d", guidance: `\`\`\`runeflow\n${cli("more", "touch x")}\`\`\`` }],
    ["is refused", { $status: 401, message: `Bad key ${API_KEY}` }],
  ])("a polish that %s leaves the template", async (_, reply) => {
    const project = repository();
    await serveModel(project, () => reply);
    const { stderr } = exits(0, await project.wfc("init", "-o", "a.md"));
    expect(stderr).toContain("keeps its own wording");
    expect(stderr).not.toContain(API_KEY);
    expect(project.read("a.md")).toContain("Report only what the diff shows");
  });
});

describe("--describe", () => {
  test("repairs a draft against the diagnostics, and replaces no file of the same name", async () => {
    const project = repository({ ".runeflow/skills/sample.md": "Mine." });
    const drafts = [WRONG, `\`\`\`\`markdown\n${RIGHT}\`\`\`\``];
    const requests = await serveModel(project, (_, count) => ({ workflow: drafts[count - 1] }));
    const file = await init(project, "--describe", "Greet {{ me }}");
    expect(file).toBe(".runeflow/skills/sample-2.md");
    expect(requests[0].text).toMatch(/# The workflow language[\s\S]*Greet \{\{ me \}\}/);
    expect(requests[1].text).toMatch(/steps\.gret[\s\S]*Did you mean `greet`/);
    expect(project.exists(".wfc")).toBe(false);
    expect(outputsOf(await project.wfc("skills", "run", "sample-2"))).toEqual({ said: "hello" });
  });

  test("repairs what the format cannot say", async () => {
    const project = repository();
    const drafts = [RIGHT, skill("", cli("greet", "echo hello"))];
    const requests = await serveModel(project, (_, count) => ({ workflow: drafts[count - 1] }));
    await init(project, "--describe", "Greet me", "--out", "hi.flow.yaml");
    expect(requests[1].text).toContain("cannot-convert");
    expect(project.read("hi.flow.yaml")).toMatch(/name: hi\n[\s\S]*type: deterministic/);
  });

  test("asks a runtime module's provider, or the claude program", async () => {
    const module = `export default { llms: { mine: async () => (${JSON.stringify({ workflow: RIGHT })}) } };`;
    const project = repository({ "runtime.mjs": module });
    const own = ["--provider", "mine", "--model", "m", "--runtime", "./runtime.mjs"];
    expect(project.read(await init(project, "--describe", "Greet me", ...own))).toBe(RIGHT);
    const result = { type: "result", subtype: "success", result: JSON.stringify({ workflow: RIGHT }) };
    project.write("../result", `${JSON.stringify(result)}\n`);
    standIn(project, ['said=1; cat "$ROOT/result"']);
    expect(await init(project, "--describe", "Greet me", "--provider", "claude-cli")).toContain("sample-2");
  });

  test("gives up after five drafts, and hands over the last", async () => {
    const project = repository();
    const requests = await serveModel(project, () => ({ workflow: WRONG }));
    const { stdout, stderr } = exits(1, await project.wfc("init", "--describe", "Greet me"));
    expect([requests.length, stdout, project.git("status", "--porcelain")]).toEqual([5, WRONG, ""]);
    expect(stderr).toContain("Did you mean `greet`");
  });

  test("can be stopped, and leaves nothing behind", async () => {
    const project = repository();
    project.env.TMPDIR = project.env.HOME;
    const requests = await serveModel(project, () => new Promise(() => {}));
    const child = project.start(WFC, "init", "--describe", "Greet me");
    await until(() => requests.length);
    child.kill("SIGINT");
    exits(130, await child.done);
    expect([readdirSync(project.env.HOME), project.git("status", "--porcelain")]).toEqual([[], ""]);
  });

  test("is what `wfc build` points to when it is given a description", async () => {
    const project = new Project();
    const { stderr } = exits(2, await project.wfc("build", "draft a PR", "--provider", "groq", "--out", "pr.md"));
    expect(stderr).toContain("wfc init --describe 'draft a PR' --provider groq --out pr.md");
    expect(exits(1, await project.wfc("build", "my skill.md")).stderr).toContain("no such file");
  });
});

test.each([
  [["--template", "chekcs"], "Did you mean `checks`?"],
  [["--provider", "antropic"], "Did you mean `anthropic`?"],
  [["--template", "changelog", "--format", "runner"], "Use `review-code` or `update-docs`."],
  [["-o", "notes.txt"], "points to no format"],
  [["-o", "a.md", "--format", "flowai"], "ends in .yaml"],
  [["-o", "mine.md"], "Pass --force"],
  [["--name", "../.."], "needs a letter"],
])("%j is refused", async (flags, message) => {
  const project = new Project({ "mine.md": "Mine." });
  expect(exits(2, await project.wfc("init", ...flags)).stderr).toContain(message);
  expect([readdirSync(project.dir), project.read("mine.md")]).toEqual([["mine.md"], "Mine."]);
});
