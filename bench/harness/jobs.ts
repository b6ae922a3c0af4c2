// The ways in which the benchmark uses wfc. Each takes a workload, and makes a job of it at any size.
import { cpSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { inPackage } from "../../src/package-root.js";
import type { Sized, Workload } from "../workloads/workload.js";
import { type Command, type Expected, execute, processJob, watchAdditions } from "./process-job.js";
import type { Job, MakeJob, Row } from "./row.js";
import type { Place, Stage } from "./stage.js";

const WFC = inPackage("dist", "wfc.cjs");
export const SCRIPT = "skill.mjs";
const EXIT_WAITING = 3;

/** A command without its place. */
export type Call = Omit<Command, keyof Place>;

export async function setUp(stage: Stage, { files, servers }: Workload): Promise<Place> {
  const place = stage.place(files, await servers?.(stage));
  await sleep(20); // The cache distrusts a file that has only just been written.
  return place;
}

export const wfc = (...args: string[]) => [WFC, ...args];

export const checkCall = (file: string): Call => ({
  args: wfc("check", file, "--format", "json"),
  expect: /"valid": ?true/,
});
export const buildCall = (file: string, flags: string[] = []): Call => ({
  args: wfc("build", file, "-o", SCRIPT, ...flags),
  writes: SCRIPT,
  expect: "journal.jsonl",
});
export const runCall = ({ file, flags = [], result }: Workload): Call => ({
  args: wfc("run", file, ...flags),
  expect: result,
});

/** Node with some arguments, beside the workload's files, and with nothing in any cache. */
export const cold =
  (make: Sized, call: (workload: Workload) => Call): MakeJob =>
  async (stage, size) => {
    const workload = make(size);
    return processJob({ ...(await setUp(stage, workload)), ...call(workload) });
  };

export const check = (make: Sized) => cold(make, ({ file }) => checkCall(file));
export const build = (make: Sized) => cold(make, ({ file, buildFlags }) => buildCall(file, buildFlags));

/** As `cold`, but the build cache, and nothing else, holds what the same call left there. */
export const cached =
  (make: Sized, call: (workload: Workload) => Call): MakeJob =>
  async (stage, size) => {
    const workload = make(size);
    const { cwd, env } = await setUp(stage, workload);
    const job = processJob({ cwd, env: { ...env, XDG_CACHE_HOME: stage.folder() }, ...call(workload) });
    await job.time();
    return job;
  };

/** Builds the workload, and gives the command that runs its script. */
export async function built(stage: Stage, workload: Workload): Promise<Command> {
  const place = await setUp(stage, workload);
  await execute({ ...place, ...buildCall(workload.file, workload.buildFlags) });
  return { ...place, args: [SCRIPT, ...(workload.flags ?? [])], expect: workload.result };
}

export const script =
  (make: Sized): MakeJob =>
  async (stage, size) => {
    const command = await built(stage, make(size));
    return { ...processJob(command), kb: statSync(join(command.cwd, SCRIPT)).size / 1024 };
  };

/** Runs `start` up to its gate, once. Each round continues a copy of that run, by `args`. */
export async function continued(stage: Stage, start: Command, args: string[]): Promise<Job> {
  const [additions, waiting] = [watchAdditions(start.cwd), stage.folder()];
  await execute({ ...start, exitCode: EXIT_WAITING, expect: "--answer" });
  for (const name of additions()) renameSync(join(start.cwd, name), join(waiting, name));
  return processJob({ ...start, args, prepare: () => cpSync(waiting, start.cwd, { recursive: true }) });
}

export const resume =
  (make: Sized): MakeJob =>
  async (stage, size) => {
    const workload = make(size, { gated: true });
    return continued(stage, await built(stage, workload), [SCRIPT, "--resume", "--answer", `${workload.gate}=yes`]);
  };

/** A row for a command that reads no workflow. */
export const plain = (expect: Expected, ...args: string[]): Row => ({
  name: `\`${args.join(" ")}\``,
  job: (stage) => processJob({ ...stage.place(), args: wfc(...args), expect }),
});

/** For work that is no process of its own, such as a request to a server. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
