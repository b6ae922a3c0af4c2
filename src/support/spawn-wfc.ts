import { type ChildProcess, type StdioOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { inPackage } from "../package-root.js";

/**
 * Runs a command of wfc for one that lives long. In a process of its own, a run sees the user's modules as they are
 * now, and takes their memory, output and crashes with it. `signal` asks it to stop; `ended` waits until it has.
 */
export function spawnWfc(
  args: string[],
  stdio: StdioOptions,
  signal: AbortSignal,
): { child: ChildProcess; ended: Promise<number | null> } {
  signal.throwIfAborted();
  const child = spawn(process.execPath, [inPackage("dist", "wfc.cjs"), ...args], { stdio });
  const stop = () => child.kill("SIGTERM");
  signal.addEventListener("abort", stop);
  const ended = once(child, "close").finally(() => signal.removeEventListener("abort", stop));
  return { child, ended: ended.then(([code]) => code) };
}

export const runtimeFlag = (runtime: string | undefined): string[] => (runtime ? [`--runtime=${runtime}`] : []);
