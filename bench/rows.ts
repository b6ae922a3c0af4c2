import { cpSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Job, type Measurement, measure, timeOnce } from "./measure.js";
import type { Stage } from "./stage.js";
import * as workloads from "./workloads.js";

/** A figure and the most that it may be. */
export interface Figure {
  value: number;
  unit: "×" | "MB" | "KB";
  limit: number;
  /** What it was worked out from. */
  basis?: string;
}

export type Row = [name: string, run: (stage: Stage) => Promise<Figure[]>];

export function ratio(
  work: Pick<Measurement, "ms">,
  floor: Pick<Measurement, "ms">,
  floorName: string,
  limit: number,
): Figure {
  return {
    value: work.ms / floor.ms,
    unit: "×",
    limit,
    basis: `${work.ms.toFixed(0)} ms; ${floorName} ${floor.ms.toFixed(0)} ms`,
  };
}

const memory = ({ mb }: Measurement, limit: number): Figure => ({ value: mb, unit: "MB", limit, basis: "peak memory" });

export async function againstNode(stage: Stage, job: Job, limit: number, mostMb?: number): Promise<Figure[]> {
  const [work, floor] = await measure(job, stage.module());
  return [ratio(work, floor, "empty node", limit), ...(mostMb === undefined ? [] : [memory(work, mostMb)])];
}

export const sizeOf = (script: Job): Figure => ({
  value: statSync(join(script.cwd, "skill.mjs")).size / 1024,
  unit: "KB",
  limit: 80,
  basis: "size of the script",
});

async function smallScript(stage: Stage, workflow: string): Promise<Figure[]> {
  const job = await stage.script(workflow);
  return [...(await againstNode(stage, job, 1.6, 55)), sizeOf(job)];
}

async function resume(stage: Stage, workflow: string): Promise<Figure[]> {
  const script = await stage.script(workflow);
  await timeOnce({ ...script, args: ["skill.mjs", "--run-id", "r", "--runs-dir", "waiting"], exitCode: 3 });
  const prepare = () => {
    rmSync(join(script.cwd, "runs"), { recursive: true, force: true });
    cpSync(join(script.cwd, "waiting"), join(script.cwd, "runs"), { recursive: true });
  };
  return againstNode(
    stage,
    { ...script, args: ["skill.mjs", "--resume", "r", "--runs-dir", "runs", "--answer", "gate=y"], prepare },
    10,
  );
}

const SYNCED_APPENDS = `import { fdatasyncSync, openSync, writeSync } from "node:fs";
const log = openSync("log", "w");
for (let i = 0; i < 1000; i++) { writeSync(log, "x".repeat(200) + "\\n"); fdatasyncSync(log); }`;

const BARE_COMMANDS = `import { execFile } from "node:child_process";
for (let i = 0; i < 100; i++) await new Promise((done) => execFile("/bin/sh", ["-c", "echo 0"], done));`;

export const ROWS: Row[] = [
  ["script: 3 transforms", (stage) => smallScript(stage, workloads.transforms(3))],
  ["script: 3 shell steps", (stage) => smallScript(stage, workloads.commands(3))],
  ["script: 1,000 transforms", async (stage) => againstNode(stage, await stage.script(workloads.transforms(1000)), 4)],
  [
    "script: 1,000 file.write steps",
    async (stage) => [
      ratio(
        ...(await measure(await stage.script(workloads.writes(1000)), stage.module(SYNCED_APPENDS))),
        "1,000 synced appends",
        1.7,
      ),
    ],
  ],
  [
    "script: 100 shell steps",
    async (stage) => [
      ratio(
        ...(await measure(await stage.script(workloads.commands(100)), stage.module(BARE_COMMANDS))),
        "100 execFile calls",
        1.4,
      ),
    ],
  ],
  [
    "script: one model call",
    async (stage) => againstNode(stage, await stage.script(workloads.oneModelCall(), await stage.modelServer(0)), 4.5),
  ],
  [
    "script: fan-out of 10,000 tool items",
    async (stage) => {
      const [large, small] = await measure(
        await stage.script(workloads.fanOut(10_000)),
        await stage.script(workloads.fanOut(1000)),
      );
      return [ratio(large, small, "1,000 items", 11), memory(large, 200)];
    },
  ],
  [
    "script: 100 model calls of 100 ms, 20 at once",
    async (stage) => {
      const many = await stage.script(workloads.modelCalls(100), await stage.modelServer(100));
      const [work, startUp] = await measure(
        many,
        await stage.script(workloads.oneModelCall(), await stage.modelServer(0)),
      );
      return [ratio({ ms: work.ms - startUp.ms }, { ms: 500 }, "without start-up; ideal", 1.3)];
    },
  ],
  ["resume: 10,000 steps in sequence", (stage) => resume(stage, workloads.waitingSequence(10_000))],
  ["resume: 10,000 fan-out items", (stage) => resume(stage, workloads.waitingFanOut(10_000))],
  [
    "script: 50 MB of output",
    async (stage) => {
      const [large, empty] = await measure(
        await stage.script(workloads.largeOutput(50e6)),
        await stage.script(workloads.largeOutput(0)),
      );
      return [
        {
          value: (large.mb - empty.mb) / (50e6 / 2 ** 20),
          unit: "×",
          limit: 4,
          basis: `${(large.mb - empty.mb).toFixed(0)} MB over the same script with no output`,
        },
      ];
    },
  ],
  ...Object.entries({
    transforms: workloads.transforms,
    "shell steps": workloads.commands,
    "mixed steps": workloads.mixed,
  }).flatMap(([kind, make]): Row[] => [
    [`check: 3 ${kind}`, (stage) => againstNode(stage, stage.wfc("check", make(3)), 4)],
    [`check: 1,000 ${kind}`, (stage) => againstNode(stage, stage.wfc("check", make(1000)), 10)],
  ]),
  [
    "check: 10,000 mixed steps",
    async (stage) => {
      const [large, small] = await measure(
        stage.wfc("check", workloads.mixed(10_000)),
        stage.wfc("check", workloads.mixed(1000)),
      );
      return [
        ratio(large, small, "1,000 steps", 10),
        {
          value: large.mb / small.mb,
          unit: "×",
          limit: 10,
          basis: `${large.mb.toFixed(0)} MB; 1,000 steps ${small.mb.toFixed(0)} MB`,
        },
      ];
    },
  ],
  ["build: 3 mixed steps", (stage) => againstNode(stage, stage.wfc("build", workloads.mixed(3)), 15)],
];
