// biome-ignore-all lint/suspicious/noTemplateCurlyInString: they are GitHub's expressions.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { AGENT_SETUPS } from "../../src/codegen/github-actions/agents.js";
import { inPackage } from "../../src/package-root.js";
import { exits, Project, skill } from "../support/project.js";
import { buildForActions, WORKFLOW } from "./github.js";

const TRUE = 'step one type=cli { command: "true" }';

async function workflowOf(frontmatter: string, steps: string, ...flags: string[]) {
  const project = new Project({ "skill.md": skill(frontmatter, steps) });
  exits(0, await buildForActions(project, "skill.md", ...flags));
  const workflow = parse(project.read(WORKFLOW));
  return { ...workflow, steps: workflow.jobs.run.steps };
}

test("the form is typed, and no expression stands in shell code or in an author's text", async () => {
  const { on, steps, permissions } = await workflowOf(
    `inputs:
  title: { type: string, description: "Holds \${{ secrets.X }}" }
  count: { type: integer, default: 2 }
  draft: { type: boolean, default: true }
  level: { enum: [low, high] }
  labels: { type: array, items: { type: string }, default: [a] }`,
    TRUE,
  );
  expect(on.workflow_dispatch.inputs).toMatchObject({
    title: { type: "string", description: "Holds $ {{ secrets.X }} (required)" },
    count: { type: "number", default: 2 },
    draft: { type: "boolean", default: true },
    level: { type: "choice", options: ["(not set)", "low", "high"], default: "(not set)" },
    labels: { type: "string", default: '["a"]' },
  });
  expect(steps.filter(({ run }) => run?.includes("${{"))).toEqual([]);
  expect(permissions).toEqual({ contents: "read" });
  expect(steps[0].with).toEqual({ "persist-credentials": false });
});

test("the job gets the secrets, permissions and agent CLIs that the steps need, and no others", async () => {
  const { steps, permissions } = await workflowOf(
    "secrets: [DEPLOY_KEY]\ninputs:\n  cli: { enum: [codex, opencode], default: codex }",
    `step fix type=agent {\n  cli: inputs.cli\n  model: groq/some\n  prompt: Fix it.\n}
step push type=tool { tool: git.push_current_branch }
step look type=cli { command: "gh issue list" }
step open type=tool {\n  tool: github.create_pr\n  with: { owner: o, repo: r, title: t, head: h, base: b }\n}`,
    ...["--secret", "EXTRA", "--permission", "id-token=write"],
  );
  expect(permissions).toEqual({ contents: "write", issues: "read", "pull-requests": "write", "id-token": "write" });
  const secrets = Object.entries(steps.find(({ id }) => id === "run").env).filter(([, value]) =>
    value.includes("secrets."),
  );
  expect(secrets.map(([name]) => name)).toEqual([
    "CODEX_API_KEY",
    "DEPLOY_KEY",
    "EXTRA",
    "GH_TOKEN",
    "GITHUB_TOKEN",
    "GROQ_API_KEY",
  ]);
  expect(steps.flatMap(({ name }) => name?.match(/^Install .*/) ?? [])).toEqual(["Install codex", "Install opencode"]);
});

test("an MCP server gets its secrets, and the runner's own variables stay", async () => {
  const { steps } = await workflowOf(
    'mcp_servers:\n  hub: { command: hub, args: ["${GITHUB_WORKSPACE}", "${MCP_AUTH_TOKEN}", "${GITHUB_PERSONAL_ACCESS_TOKEN}"] }',
    "step list type=tool {\n  tool: mcp.hub.list\n  out: { count: number }\n}",
  );
  const names = Object.keys(steps.find(({ id }) => id === "run").env).filter((name) => !name.startsWith("WFC_"));
  expect(names).toEqual(["GITHUB_PERSONAL_ACCESS_TOKEN", "MCP_AUTH_TOKEN"]);
});

test("the agent CLIs are installed in the versions that are tested", () => {
  const { devDependencies } = JSON.parse(readFileSync(inPackage("test/real/package.json"), "utf8"));
  const installed = [...AGENT_SETUPS.values()].flatMap(({ install }) => /--global (\S+)/.exec(install)?.[1] ?? []);
  expect(Object.entries(devDependencies).map((entry) => entry.join("@"))).toEqual(expect.arrayContaining(installed));
});

test("--check covers both files", async () => {
  const project = new Project({ "skill.md": skill("", TRUE) });
  const flags = ["--schedule", "0 6 * * MON"];
  exits(0, await project.wfc("build", "skill.md", "--target", "github-actions", ...flags));
  exits(0, await buildForActions(project, "skill.md", ...flags, "--check"));
  expect(exits(1, await buildForActions(project, "skill.md", "--check")).stderr).toContain("skill.yml is out of date");
  project.edit("skill.md", '"true"', '"false"');
  expect(exits(1, await buildForActions(project, "skill.md", ...flags, "--check")).stderr).toMatch(
    /skill.mjs is out of date. Run: .*--target github-actions --schedule '0 6 \* \* MON'/,
  );
});

test.each([
  [["-o", "skill.yml"], ".github/workflows/NAME.yml"],
  [["--schedule", "@daily"], "five fields"],
  [["--schedule", "*/2 * * * *"], "5 minutes apart"],
  [["--schedule", "0 25 * * *"], "hour"],
  [["--schedule", "0 0 31 2 *"], "no such day"],
  [["--permission", "content=write"], "contents"],
  [["--secret", "GITHUB_PAT"], "cannot hold"],
  [["--encrypt", "GITHUB_TOKEN"], "cannot hold"],
  [["--secret", "KEY", "--target", "script"], "needs --target github-actions"],
])("%j is a wrong call", async (flags, message) => {
  const project = new Project({ "skill.md": skill("", TRUE) });
  expect(exits(2, await buildForActions(project, "skill.md", ...flags)).stderr).toContain(message);
});

test.each([
  ["room for 21 inputs", `inputs:\n${Array.from({ length: 22 }, (_, n) => `  in${n}?: string`).join("\n")}`, TRUE],
  ["needs `name`", "inputs:\n  name: string", TRUE],
  ["would have one name", "inputs:\n  name?: string\n  Name?: string", TRUE],
  ["cannot save the steps' files", "artifacts: ../elsewhere", TRUE],
  ["cannot install", "", "step fix type=agent {\n  program: /opt/claude\n  prompt: Fix it.\n}"],
])("a build is refused with: %s", async (message, frontmatter, steps) => {
  const project = new Project({ "skill.md": skill(frontmatter, steps) });
  const { stderr } = exits(1, await buildForActions(project, "skill.md", "--schedule", "0 6 * * *"));
  expect(stderr).toContain("error[not-on-actions]");
  expect(stderr).toContain(message);
  expect(project.exists(".github")).toBe(false);
});
