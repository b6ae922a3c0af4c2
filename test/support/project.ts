// A scratch project with its own HOME and PATH, in which tests run the built wfc and its scripts as users do.
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { expect, onTestFinished } from "vitest";
import { inPackage } from "../../src/package-root.js";

export const WFC = inPackage("dist", "wfc.cjs");

/** All that a test can find on PATH, so that none can reach an agent CLI or an account of the machine's. */
const SYSTEM_PROGRAMS =
  `sh bash dash env cat cp mv rm ln ls mkdir touch chmod echo printf test true false sleep head tail wc tr cut sort
  sed grep awk find xargs yes seq tee date dirname basename mktemp sha256sum setsid timeout kill ps git tar gpg`.split(
    /\s+/,
  );

/** A Markdown workflow named `sample`. */
export function skill(frontmatter: string, workflow: string, prose = "Guidance."): string {
  const head = ["---", "name: sample", frontmatter.trim(), "---"].filter(Boolean);
  return [...head, "", prose, "", "```runeflow", workflow.trim(), "```", ""].join("\n");
}

export interface Result {
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

/** Asserts the exit code, and gives the result back. */
export function exits(code: number, result: Result): Result {
  expect(result.code, `${result.stdout.slice(0, 2000)}\n${result.stderr.slice(0, 4000)}`).toBe(code);
  return result;
}

export const outputsOf = (result: Result) => JSON.parse(exits(0, result).stdout);

export class Project {
  readonly root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "wfc-test-")));
  readonly dir = join(this.root, "my project");
  readonly env: Record<string, string> = {
    PATH: join(this.root, "bin"),
    HOME: join(this.root, "home"),
    LANG: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "Test",
    GIT_AUTHOR_EMAIL: "test@example.com",
    GIT_COMMITTER_NAME: "Test",
    GIT_COMMITTER_EMAIL: "test@example.com",
  };

  constructor(files: Record<string, string | Uint8Array> = {}) {
    for (const name of ["my project", "home", "bin"]) fs.mkdirSync(join(this.root, name));
    fs.symlinkSync(process.execPath, join(this.root, "bin", "node"));
    for (const name of SYSTEM_PROGRAMS) {
      const found = ["/usr/bin", "/bin"].map((folder) => join(folder, name)).find((path) => fs.existsSync(path));
      if (found) fs.symlinkSync(found, join(this.root, "bin", name));
    }
    for (const [name, content] of Object.entries(files)) this.write(name, content);
    onTestFinished(() => fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 }));
  }

  at(name: string): string {
    return resolve(this.dir, name);
  }

  write(name: string, content: string | Uint8Array): void {
    fs.mkdirSync(dirname(this.at(name)), { recursive: true });
    fs.writeFileSync(this.at(name), content);
  }

  read(name: string): string {
    return fs.readFileSync(this.at(name), "utf8");
  }

  edit(name: string, from: string, to: string): void {
    expect(this.read(name)).toContain(from);
    this.write(
      name,
      this.read(name).replace(from, () => to),
    );
  }

  exists(name: string): boolean {
    return fs.existsSync(this.at(name));
  }

  lines(name: string): string[] {
    return this.exists(name) ? this.read(name).split("\n").filter(Boolean) : [];
  }

  /** Puts a stand-in for a program on PATH. */
  install(name: string, script: string): void {
    fs.writeFileSync(join(this.root, "bin", name), script, { mode: 0o755 });
  }

  git(...args: string[]): string {
    return execFileSync("git", args, { cwd: this.dir, env: this.env, encoding: "utf8", stdio: "pipe" });
  }

  commit(message: string): void {
    if (!this.exists(".git")) this.git("init", "-q", "-b", "main");
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
  }

  /** Starts `node ...args`. */
  start(...args: string[]) {
    return this.startIn(".", {}, ...args);
  }

  /** As `start`, in one of the project's folders and with more variables. */
  startIn(folder: string, more: Record<string, string>, ...args: string[]) {
    const env = { ...this.env, ...more };
    const child = spawn(process.execPath, args, { cwd: this.at(folder), env, stdio: ["ignore", "pipe", "pipe"] });
    onTestFinished(() => void child.kill("SIGKILL"));
    const text = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"] as const) {
      child[stream].setEncoding("utf8").on("data", (chunk) => {
        text[stream] += chunk;
      });
    }
    const done = new Promise<Result>((settle) =>
      child.on("close", (code, signal) => settle({ code, signal, ...text })),
    );
    return Object.assign(child, { done, text });
  }

  wfc(...args: string[]): Promise<Result> {
    return this.start(WFC, ...args).done;
  }

  async build(file = "skill.md", ...flags: string[]): Promise<Result> {
    return exits(0, await this.wfc("build", file, "-o", "skill.mjs", ...flags));
  }

  run(...args: string[]): Promise<Result> {
    return this.start("skill.mjs", ...args).done;
  }
}

/** A project that holds `skill.md`, already built. */
export async function built(
  frontmatter: string,
  workflow: string,
  files: Record<string, string> = {},
): Promise<Project> {
  const project = new Project({ "skill.md": skill(frontmatter, workflow), ...files });
  await project.build();
  return project;
}
