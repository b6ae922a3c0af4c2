import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { inPackage } from "../../src/package-root.js";
import type { Job } from "./row.js";

export type Expected = string | RegExp;

/** One whole process, and what it has to give. */
export interface Command {
  /** Default: Node. */
  program?: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** Default: 0. */
  exitCode?: number;
  /** Is in the process's stdout or stderr, or in `writes`. */
  expect: Expected;
  /** The file that takes the result. */
  writes?: string;
  /** Sets the scene before each round. Not timed. */
  prepare?(): void;
}

const PROBE = inPackage("bench", "harness", "peak-probe.cjs");
const TIMEOUT_MS = 120_000;

export function verify(text: string, expected: Expected, what: string): void {
  if (typeof expected === "string" ? text.includes(expected) : expected.test(text)) return;
  throw new Error(`${what} does not give ${expected}:\n${text.slice(-500)}`);
}

/** Runs it once, and checks its result. */
export async function execute(command: Command): Promise<{ ms: number; output: string }> {
  const { program = process.execPath, args, cwd, env, exitCode = 0, expect, writes } = command;
  const chunks: Buffer[] = [];
  const began = performance.now();
  const child = spawn(program, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"], timeout: TIMEOUT_MS });
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => chunks.push(chunk));
  const [code, signal] = await once(child, "close");
  const ms = performance.now() - began;

  const [what, output] = [args.join(" "), Buffer.concat(chunks).toString()];
  if (code !== exitCode) throw new Error(`${what} ended with ${code ?? signal}:\n${output.slice(-1500)}`);
  verify(writes ? readFileSync(join(cwd, writes), "utf8") : output, expect, what);
  return { ms, output };
}

/** Gives a function that lists the names that have been added to the folder since now. */
export function watchAdditions(folder: string): () => string[] {
  const before = new Set(readdirSync(folder));
  return () => readdirSync(folder).filter((name) => !before.has(name));
}

/** Its folder is its home too, and loses what the process adds, so no round finds another's runs, results or caches. */
export function processJob(command: Command): Job {
  const { cwd, args, env } = command;
  const additions = watchAdditions(cwd);
  const afresh = (changes?: Partial<Command>) => {
    for (const name of additions()) rmSync(join(cwd, name), { recursive: true });
    command.prepare?.();
    return execute({ ...command, ...changes });
  };
  const peak = async () => {
    const PEAK_FILE = `${cwd}.peak`;
    await afresh({ args: ["--require", PROBE, ...args], env: { ...env, PEAK_FILE } });
    return Number(readFileSync(PEAK_FILE, "utf8")) / 1024;
  };
  return { time: async () => (await afresh()).ms, peak: command.program ? undefined : peak };
}
