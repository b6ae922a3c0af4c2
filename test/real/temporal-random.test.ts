// `WFC_SEED=7 WFC_WORKFLOWS=50 npm run test:real -- temporal-random` searches further than the committed size.
import fc from "fast-check";
import { expect, test } from "vitest";
import { bodies, filesOf, lateFailure } from "../durability/crashes/workflows.js";
import { compile } from "../support/compile.js";
import { Project, type Result } from "../support/project.js";
import { Deployment, useServer } from "./temporal.js";

// After nearly every step.
const server = useServer("limit.historyCount.suggestContinueAsNew=8");

const random = fc.sample(bodies, {
  seed: Number(process.env.WFC_SEED ?? 1),
  numRuns: Number(process.env.WFC_WORKFLOWS ?? 1),
});

/** The effect's first word says whether it works, never does, or fails the first time. */
const EFFECT = `#!/bin/sh
read -r effect
seen=$(grep -cxF "$effect" effects)
printf '%s\\n' "$effect" >> effects
case $effect in broken*) exit 1;; flaky*) test "$seen" -gt 0;; esac`;

function projectOf(files: Record<string, string>): Project {
  const project = new Project({ effects: "" });
  project.install("effect", EFFECT);
  for (const [name, text] of Object.entries(files)) {
    const commands = text.replaceAll("type=tool", "type=cli").replaceAll("tool: file.write", "command: effect");
    project.write(name, commands.replace(/with: \{ path: effects, content: (.*) \}$/gm, "stdin: $1"));
  }
  return project;
}

/** Answers all questions until the run ends. */
async function finish(project: Project, run: (...args: string[]) => Promise<Result>) {
  for (let answers: string[] = []; ; ) {
    const result = await run("--json", ...answers);
    expect(result.stdout, result.stderr).not.toBe("");
    const { status, outputs, waiting } = JSON.parse(result.stdout);
    if (!waiting) return { status, outputs, effects: project.lines("effects").sort() };
    answers = waiting.flatMap(({ path }) => ["--answer", `${path}=yes`]);
  }
}

test.each([lateFailure, ...random])(
  "workflow %# has a script's effects, however often it continues as new",
  async (body) => {
    const [local, remote] = [projectOf(filesOf(body)), projectOf(filesOf(body))];
    await compile(local);
    const expected = await finish(local, (...args) => local.run("--run-id", "r1", ...args));
    const app = await new Deployment(server, remote).build();
    await app.worker();
    expect(await finish(remote, (...args) => app.run(...args)), Object.values(filesOf(body)).join("")).toEqual(
      expected,
    );
  },
);
