import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** One whole process to time. */
export interface Job {
  /** The program is Node unless it is given. */
  program?: string;
  args: string[];
  cwd: string;
  env?: Record<string, string>;
  exitCode?: number;
  /** Puts things back before each round. Not timed. */
  prepare?(): void;
}

export interface Measurement {
  ms: number;
  mb: number;
}

/** Variables such as NODE_EXTRA_CA_CERTS add more to Node's start than a script costs. */
const cleanEnvironment = (job: Job) => ({ PATH: process.env.PATH ?? "", HOME: job.cwd, ...job.env });

export function timeOnce(job: Job, nodeFlags: string[] = []): Promise<number> {
  job.prepare?.();
  const began = performance.now();
  const child = spawn(job.program ?? process.execPath, [...nodeFlags, ...job.args], {
    cwd: job.cwd,
    env: cleanEnvironment(job),
    stdio: ["ignore", "pipe", "pipe"],
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      output = (output + chunk).slice(-2000);
    });
  }
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (code) => {
      if (code === (job.exitCode ?? 0)) resolve(performance.now() - began);
      else reject(new Error(`${job.args.join(" ")} exited with ${code}:\n${output}`));
    });
  });
}

/** In a run of its own, so that the probe is not timed. */
async function peakMegabytes(job: Job): Promise<number> {
  if (job.program) return Number.NaN;
  const [probe, result] = [join(job.cwd, "probe.cjs"), join(job.cwd, "peak-kb")];
  writeFileSync(
    probe,
    `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(result)}, String(process.resourceUsage().maxRSS)));`,
  );
  await timeOnce(job, ["--require", probe]);
  return Number(readFileSync(result, "utf8")) / 1024;
}

export const median = (times: number[]) => times.toSorted((a, b) => a - b)[times.length >> 1] ?? Number.NaN;

const SECONDS_PER_ROW = 4;
const ROUNDS = { fewest: 5, most: 41 };

/** Times the jobs in turn, round after round, so that a busy moment falls on all of them. Gives medians. */
export async function measure<Jobs extends Job[]>(...jobs: Jobs): Promise<{ [Index in keyof Jobs]: Measurement }> {
  const samples = jobs.map((job) => ({ job, times: [] as number[], mb: 0 }));
  for (const sample of samples) sample.mb = await peakMegabytes(sample.job);
  const deadline = performance.now() + SECONDS_PER_ROW * 1000;
  for (let round = 0; round < ROUNDS.fewest || (round < ROUNDS.most && performance.now() < deadline); round++) {
    for (const { job, times } of samples) times.push(await timeOnce(job));
  }
  return samples.map(({ times, mb }) => ({ ms: median(times), mb })) as { [Index in keyof Jobs]: Measurement };
}
