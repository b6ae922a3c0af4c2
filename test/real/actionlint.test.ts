import { spawnSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { exits, Project, skill } from "../support/project.js";

const PROGRAMS = join(import.meta.dirname, ".programs", "bin");

const EVERY_FIELD = skill(
  `inputs:
  prompt?: { type: string, description: "Holds \${{ secrets.X }}" }
  run_id: { type: string, default: "\${{ secrets.X }}" }
  größe: { type: number, default: 1.5 }
  2fa?: boolean
  level?: { enum: [1, 2] }
  labels: { type: array, items: { type: string }, default: [a] }
  cli: { enum: [claude, codex, opencode, cursor], default: claude }`,
  'step fix type=agent {\n  cli: inputs.cli\n  prompt: Fix it.\n}\nstep push type=cli { command: "git push && gh pr create --fill" }',
);

function lint(cwd: string, files: string[]): void {
  const { status, stdout, error } = spawnSync("actionlint", files, {
    cwd,
    env: { PATH: PROGRAMS },
    encoding: "utf8",
  });
  expect(error, "Run test/real/install-programs.").toBeUndefined();
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
}

test("actionlint, with shellcheck, finds nothing in the workflow of any example", async () => {
  const project = new Project({ "fields.md": EVERY_FIELD });
  cpSync(inPackage("examples"), project.dir, { recursive: true });
  const files = [
    ...readdirSync(project.dir).filter((name) => name.endsWith(".md")),
    ...["flowai/.flowai-workflow/fix-bug", "relayflows/repair.flow.yaml", "runner/workflows/changelog.json"],
    "relayflows-typescript/fix-tests.flow.ts",
  ];
  const outputs = files.map((_, index) => `.github/workflows/${index}.yml`);
  for (const [index, file] of files.entries()) {
    const flags =
      file === "fields.md"
        ? ["--schedule", "*/5 6 * JAN MON-FRI", "--permission", "id-token=write", "--encrypt", "RUNS_KEY"]
        : [];
    exits(0, await project.wfc("build", file, "--target", "github-actions", "-o", outputs[index], ...flags));
  }
  lint(project.dir, outputs);
});

test("nor in wfc's own", () => lint(inPackage(), [".github/workflows/ci.yml"]));
