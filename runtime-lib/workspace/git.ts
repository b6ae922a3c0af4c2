import { spawn } from "node:child_process";
import type { Variables } from "../environment.js";
import { codeOf } from "../errors.js";
import { decodeName, encodeNames } from "./names.js";

/** Settings that would run the user's programs, or change what is parsed here. */
const NEUTRAL = [
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "core.safecrlf=false",
  "core.hooksPath=/dev/null",
  "gc.auto=0",
  "maintenance.auto=false",
].flatMap((setting) => ["-c", setting]);

interface GitOptions {
  env?: Variables;
  input?: string | Buffer;
  /** Hooks are for commits and pushes that the user asked for. */
  withHooks?: boolean;
}

/**
 * Git for wfc's own bookkeeping. Unlike a step's commands it is not journaled and not aborted:
 * it is short, and has to work after a step has timed out.
 */
export class Git {
  constructor(
    readonly cwd: string,
    private readonly env: Variables,
  ) {}

  with(env: Variables, cwd = this.cwd): Git {
    return new Git(cwd, { ...this.env, ...env });
  }

  async run(
    args: string[],
    { env, input, withHooks }: GitOptions = {},
  ): Promise<{ code: number | null; stdout: Buffer; stderr: string }> {
    const child = spawn("git", [...(withHooks ? [] : NEUTRAL), ...args], {
      cwd: this.cwd,
      env: { ...this.env, ...env, GIT_TERMINAL_PROMPT: "0", GIT_LITERAL_PATHSPECS: withHooks ? undefined : "1" },
      // Ctrl-C goes to the whole foreground group, and must not cut a restore short.
      detached: true,
    });
    child.stdin.on("error", () => {}).end(typeof input === "string" ? encodeNames(input) : input);
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
    child.stdout.on("data", (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on("data", (chunk: Buffer) => stderr.push(chunk));
    const code = await new Promise<number | null>((resolve, reject) => {
      child
        .on("close", resolve)
        .on("error", (error) =>
          reject(codeOf(error) === "ENOENT" ? new Error("git is not installed, or not on PATH.") : error),
        );
    });
    return { code, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString().trim() };
  }

  async bytes(args: string[], options?: GitOptions): Promise<Buffer> {
    const { code, stdout, stderr } = await this.run(args, options);
    if (code !== 0) throw new Error(`git ${args[0]} failed: ${stderr || stdout}`);
    return stdout;
  }

  async text(args: string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().replace(/\n$/, "");
  }

  /** For a question that git answers with its exit code. */
  async ask(args: string[], options?: GitOptions): Promise<string | undefined> {
    const { code, stdout } = await this.run(args, options);
    return code === 0 ? stdout.toString().replace(/\n$/, "") : undefined;
  }

  /** The fields of output that was asked for with `-z`. */
  async fields(args: string[], options?: GitOptions): Promise<string[]> {
    const fields = (await this.bytes(args, options)).toString("latin1").split("\0").slice(0, -1);
    return fields.map((field) => decodeName(Buffer.from(field, "latin1")));
  }
}

export const nulList = (paths: Iterable<string>): string => [...paths].map((path) => `${path}\0`).join("");
