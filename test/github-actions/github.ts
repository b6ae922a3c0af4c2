// Runs a built workflow's job by the rules that GitHub documents. Each job has a fresh clone, and only the cache is shared.
import { spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { exits, type Project } from "../support/project.js";

export const WORKFLOW = ".github/workflows/skill.yml";

export const buildForActions = (project: Project, file = "skill.md", ...flags: string[]) =>
  project.wfc("build", file, "--target", "github-actions", "-o", WORKFLOW, ...flags);

/** The workflow commands in a log, found as the runner finds them. */
export function commandsIn(log: string): string[] {
  return log
    .split(/\r\n|\r|\n/)
    .flatMap((line) => /^[\s\x85]*(::.*::.*)/.exec(line)?.[1] ?? /##\[.*\].*/.exec(line)?.[0] ?? []);
}

export function readOutputs(file: string): Record<string, string> {
  const blocks = readFileSync(file, "utf8").matchAll(/^(.+?)<<(.+)\n([\s\S]*?)\n\2\n/gm);
  return Object.fromEntries(Array.from(blocks, ([, name, , value]) => [name, value]));
}

interface Trouble {
  /** The runner dies once this step has ended. */
  diesAfter?: string;
  cacheIsFull?: boolean;
}

export class GitHub {
  /** Oldest first. */
  cache: { key: string; folder: string }[] = [];
  ref = "main";
  visibility = "private";
  secrets: Record<string, string> = {};
  private runs = 100;
  private jobs = 0;

  private constructor(
    private readonly project: Project,
    readonly workflow,
  ) {
    project.env.ROOT = project.root;
    project.install("npm", '#!/bin/sh\necho "$@" >> "$ROOT/installed"');
  }

  static async of(project: Project, file?: string, ...flags: string[]): Promise<GitHub> {
    exits(0, await buildForActions(project, file, ...flags));
    project.commit("Add the workflow");
    return new GitHub(project, parse(project.read(WORKFLOW)));
  }

  dispatch(given: Record<string, unknown> = {}, trouble?: Trouble) {
    const fields = Object.entries(this.workflow.on.workflow_dispatch.inputs);
    const inputs = Object.fromEntries(fields.map(([name, field]) => [name, given[name] ?? field.default ?? ""]));
    return this.job(String(++this.runs), 1, inputs, trouble);
  }

  onSchedule() {
    return this.job(String(++this.runs), 1, {});
  }

  private async job(id: string, attempt: number, inputs: object, { diesAfter, cacheIsFull }: Trouble = {}) {
    const { project } = this;
    const home = join(project.root, `job-${++this.jobs}`);
    const [checkout, summary] = [join(home, "checkout"), join(home, "summary")];
    mkdirSync(home);
    writeFileSync(summary, "");
    const github = {
      run_id: id,
      run_attempt: String(attempt),
      ref: `refs/heads/${this.ref}`,
      token: "ghs_job_token",
      event: { repository: { visibility: this.visibility } },
    };
    const steps = {};
    const evaluate = (code: string) =>
      Function(
        "inputs, github, steps, secrets, always",
        `return ${code.replace(/\.([\w-]+)/g, '?.["$1"]')}`,
      )(...[inputs, github, steps, this.secrets, () => true]);
    const fill = (text: unknown) => String(text).replace(/\$\{\{(.*?)\}\}/g, (_, code) => evaluate(code) ?? "");
    let [log, failedAt] = ["", undefined];

    const runShell = async ({ run, env = {} }) => {
      const [script, output] = [join(home, "step.sh"), join(home, "output")];
      writeFileSync(script, fill(run));
      writeFileSync(output, "");
      const child = spawn("bash", ["--noprofile", "--norc", "-eo", "pipefail", script], {
        cwd: checkout,
        stdio: ["ignore", "pipe", "pipe"],
        env: {
          ...project.env,
          ...{ RUNNER_TEMP: home, GITHUB_ACTIONS: "true", GITHUB_RUN_ID: id, GITHUB_RUN_ATTEMPT: String(attempt) },
          ...{ GITHUB_REF_NAME: this.ref, GITHUB_OUTPUT: output, GITHUB_STEP_SUMMARY: summary },
          ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, fill(value)])),
        },
      });
      for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (log += chunk));
      const code = await new Promise((resolve) => child.on("close", resolve));
      return { ok: code === 0, outputs: readOutputs(output) };
    };

    const useAction = ({ uses, with: settings }) => {
      const key = fill(settings.key);
      if (uses.startsWith("actions/checkout@")) project.git("clone", "-q", project.dir, checkout);
      if (uses.startsWith("actions/cache/save@") && !cacheIsFull && !this.cache.some((entry) => entry.key === key)) {
        const folder = join(home, `cache-${this.cache.length}`);
        for (const path of fill(settings.path).split("\n"))
          if (existsSync(join(checkout, path))) cpSync(join(checkout, path), join(folder, path), { recursive: true });
        this.cache.push({ key, folder });
      }
      if (!uses.startsWith("actions/cache/restore@")) return { ok: true };
      const prefixes = [key, ...(settings["restore-keys"] ? [fill(settings["restore-keys"])] : [])];
      const found = prefixes
        .map((prefix) => this.cache.findLast((entry) => entry.key.startsWith(prefix)))
        .find(Boolean);
      if (found && !settings["lookup-only"]) cpSync(found.folder, checkout, { recursive: true });
      return { ok: Boolean(found) || !settings["fail-on-cache-miss"], outputs: { "cache-matched-key": found?.key } };
    };

    for (const step of this.workflow.jobs.run.steps) {
      if ((failedAt && !step.if?.includes("always()")) || !evaluate(step.if ?? "true")) continue;
      const { ok, outputs } = step.run ? await runShell(step) : useAction(step);
      steps[step.id] = { outcome: ok ? "success" : "failure", outputs };
      if (!ok) failedAt ??= step.name;
      if (diesAfter && step.name === diesAfter) break;
    }
    rmSync(checkout, { recursive: true });
    return {
      ...{ id, log, failedAt },
      outputs: steps.run?.outputs,
      summary: readFileSync(summary, "utf8"),
      rerun: (trouble?: Trouble) => this.job(id, attempt + 1, inputs, trouble),
    };
  }
}
