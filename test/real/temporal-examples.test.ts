// Each example runs once as a script and once on Temporal, in repositories that are alike.
import { cpSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { callsOf, standIn } from "../agents/stand-in.js";
import { compile } from "../support/compile.js";
import { serveModel } from "../support/model-server.js";
import { Project, type Result } from "../support/project.js";
import { Deployment, useServer } from "./temporal.js";

const server = useServer();

interface Example {
  /** Each command line, with the exit code that it has to give. */
  commands: [code: number, ...args: string[]][];
  model?: (text: string, count: number) => unknown;
  turns?: string[];
  prepare?(project: Project): void;
}

const NOTES = { summary: "A first menu.", breaking: [], added: ["A menu"], fixed: ["Prices"] };
const BLOCKER = { severity: "blocker", line: 1, problem: "Runs input." };
const NODE_DIR = 'dir=$(grep -o "[^ ]*/$name.md" "$call/stdin" | tail -1)';

const EXAMPLES: Record<string, Example> = {
  "changelog.md": { commands: [[0]] },
  "draft-pr.md": {
    commands: [[0]],
    model: (_, count) => ({ title: "Add".repeat(count === 1 ? 30 : 1), body: "Why." }),
  },
  "fix-tests.md": {
    commands: [[0, "--test", "sh test.sh"]],
    turns: ["echo true > test.sh", "echo 'test -e src/fix' > test.sh", "mkdir src; touch src/fix; say Fixed."],
  },
  "release-notes.md": { commands: [[0]], model: () => NOTES },
  "release.md": {
    commands: [[3], [2, "--resume", "--answer", "approve=maybe"], [0, "--resume", "--answer", "approve=yes"]],
    model: () => NOTES,
    prepare(project) {
      project.git("init", "-q", "--bare", "../remote.git");
      project.git("remote", "add", "origin", "../remote.git");
    },
  },
  "review-diff.md": { commands: [[0, "--focus", "money"]], model: () => ({ summary: "Fine.", findings: [] }) },
  "review-files.md": {
    commands: [
      [1, "--concurrency", "1"],
      [4, "--resume"],
    ],
    model: (text, count) => (count === 2 ? { $status: 400 } : { findings: text.includes("eval(") ? [BLOCKER] : [] }),
  },
  "triage-issues.md": {
    commands: [[0, "--apply"]],
    model: (text) => ({ label: text.includes("#8") ? "spam" : "bug", reason: "It crashes." }),
    prepare(project) {
      project.write("issues.json", JSON.stringify([7, 8, 9].map((number) => ({ number, title: `Issue ${number}` }))));
      project.install("gh", '#!/bin/sh\ntest "$2" != list || cat issues.json\n');
    },
  },
  "relayflows/repair.flow.yaml": { commands: [[0]], turns: ["mkdir src; touch src/fix"] },
  "runner/workflows/changelog.json": { commands: [[0]], turns: ['echo "$n" >> CHANGELOG.md; say "Step $n."'] },
  "flowai/.flowai-workflow/fix-bug": {
    commands: [
      [3, "--prompt", "It is wrong"],
      [0, "--resume", "--answer", "approve=yes"],
    ],
    turns: [
      `name=diagnosis; ${NODE_DIR}; printf '# Cause\\nA typo.\\n# Plan\\nMend it.\\n' > "$dir"`,
      "mkdir src; touch src/fix",
      `name=review; ${NODE_DIR}; printf -- '---\\nverdict: PASS\\n---\\n' > "$dir"`,
    ],
  },
};

test("no Markdown example is left out", () => {
  const names = readdirSync(inPackage("examples")).filter((name) => name.endsWith(".md"));
  expect(Object.keys(EXAMPLES)).toEqual(expect.arrayContaining(names));
});

type Start = (...args: string[]) => Promise<Result>;

/** All that a user could observe, less what differs from run to run. */
async function observe(name: string, deploy: (project: Project, file: string) => Promise<Start>) {
  const { commands, model, turns, prepare } = EXAMPLES[name];
  const project = new Project({ "test.sh": "test -e src/fix\n" });
  const [folder, ...rest] = name.split("/");
  if (rest.length > 0) cpSync(inPackage("examples", folder), project.dir, { recursive: true });
  Object.assign(project.env, { GIT_AUTHOR_DATE: "2026-01-01T00:00Z", GIT_COMMITTER_DATE: "2026-01-01T00:00Z" });
  project.install("npm", "#!/bin/sh\nsh test.sh\n");
  project.commit("Start");
  project.git("switch", "-qc", "feat/menu");
  project.write("a.js", "safe()\n");
  project.write("b.js", "eval(input)\n");
  project.commit("Add the menu");
  prepare?.(project);
  if (turns) standIn(project, turns);
  const requests = model ? await serveModel(project, model) : [];
  const start = await deploy(project, rest.length > 0 ? rest.join("/") : inPackage("examples", name));

  const printed: string[] = [];
  for (const [code, ...args] of commands) {
    const result = await start("--json", ...args);
    expect(result.code, result.stderr).toBe(code);
    printed.push(result.stdout || result.stderr);
  }
  const seen = {
    printed,
    prompts: [...requests.map(({ text }) => text).sort(), ...callsOf(project).map(({ stdin }) => stdin)],
    changes: project.git("status", "--porcelain"),
    commits: project.git("log", "--all", "--format=%s%d"),
  };
  return JSON.parse(
    JSON.stringify(seen)
      .replaceAll(project.root, "ROOT")
      .replace(/run_\d+_\w+/g, "RUN"),
  );
}

test.each(Object.keys(EXAMPLES))("%s does the same on both targets", async (name) => {
  const asScript = await observe(name, async (project, file) => {
    await compile(project, file, "../skill.mjs");
    return (...args) => project.start("../skill.mjs", "--runs-dir", "../runs", ...args).done;
  });
  const onTemporal = await observe(name, async (project, file) => {
    const deployment = await new Deployment(server, project).build(file);
    await deployment.worker();
    return (...args) => deployment.client(...args).done;
  });
  expect(onTemporal).toEqual(asScript);
});
