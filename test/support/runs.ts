// Steps and observations that tests of running scripts share.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { exits, type Project, type Result } from "./project.js";

export const JOURNAL = ".wfc/runs/r1/journal.jsonl";

/** A command step. `more` are further lines of its body. */
export const cli = (id: string, command: string, header = "", ...more: string[]) =>
  `step ${id} type=cli ${header} {\n  command: |\n    ${command}\n${more.map((line) => `  ${line}\n`).join("")}}\n`;

/** A step that appends its ID to the file `log`. */
export const log = (id: string, header = "", ...more: string[]) => cli(id, `echo ${id} >> log`, header, ...more);

export const gate = (id = "gate", ...more: string[]) =>
  `step ${id} type=human_input {\n  prompt: "Go on?"\n${more.map((line) => `  ${line}\n`).join("")}}\n`;

/** Shell text that hangs in a child process the first time, and leaves that child's ID in the file `hung`. */
export const HANG_ONCE = "test -e hung || { sleep 60 & echo $! > pid; mv pid hung; wait; }";

export const hangOnce = (id: string, header = "", ...more: string[]) =>
  cli(id, `echo ${id} >> log; ${HANG_ONCE}`, header, ...more);

/** Shell text that waits for a condition, and gives up when the test has ended and taken `sleep` off PATH. */
export const awaiting = (condition: string) => `until ${condition}; do sleep 0.02 || exit; done`;

/** Shell text that waits until the journal of `r1` has the step's result. */
export const awaitingResultOf = (path: string, status = "success") =>
  awaiting(`grep -qF '"path":"${path}","status":"${status}"' ${JOURNAL}`);

export const until = (condition: () => unknown) =>
  vi.waitFor(() => expect(condition()).toBeTruthy(), { timeout: 30_000, interval: 10 });

/** Starts or continues the run `r1`. */
export const r1 = (project: Project, ...args: string[]) => project.run("--run-id", "r1", ...args);

/** Runs `r1`, and sends it `signal` once a step hangs. */
export async function interrupt(project: Project, signal: NodeJS.Signals = "SIGKILL", ...args: string[]) {
  const child = project.start("skill.mjs", "--run-id", "r1", ...args);
  await until(() => project.exists("hung"));
  child.kill(signal);
  return child.done;
}

/** The paths that a `--json` run waits at. */
export const waitingAt = (result: Result): string[] =>
  JSON.parse(exits(3, result).stdout)
    .waiting.map(({ path }) => path)
    .sort();

export async function rebuild(project: Project, from: string, to: string): Promise<void> {
  project.edit("skill.md", from, to);
  await project.build();
}

/** Whether the process whose ID is in `file` runs. A container may never reap one that has ended. */
export function isAlive(project: Project, file = "hung"): boolean {
  const pid = project.read(file).trim();
  const { stdout } = spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8", env: project.env });
  return /^\s*[^Z\s]/.test(stdout);
}

export const recordsOf = (project: Project) => project.lines(JOURNAL).map((line) => JSON.parse(line));

/** The names and contents of all files under `folder`, as one text. */
export function everythingIn(project: Project, folder: string): string {
  const names = fs.readdirSync(project.at(folder), { recursive: true, encoding: "utf8" }).sort();
  const files = names.map((name) => join(folder, name)).filter((name) => fs.statSync(project.at(name)).isFile());
  return files.map((name) => `${name}\n${project.read(name)}`).join("\n");
}
