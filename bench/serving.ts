// `init`, `skills`, `watch` and `mcp`. The last two are timed once they are up, from the cause to the result.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { inPackage } from "../src/package-root.js";
import { QUIET_MS } from "../src/watch/watcher.js";
import { type Job, measure, median } from "./measure.js";
import { againstNode, type Figure, type Row, ratio } from "./rows.js";
import type { Stage } from "./stage.js";
import { range, transforms } from "./workloads.js";

const WFC = inPackage("dist", "wfc.cjs");
const SKILL = ".runeflow/skills/bench.md";
const ROUNDS = 11;

async function wfc(stage: Stage, count: number, ...args: string[]): Promise<Job & { env: Record<string, string> }> {
  const cwd = stage.folder({ [SKILL]: transforms(count), "package.json": "{}" });
  await sleep(20); // The cache distrusts a file that has only just been written.
  return { cwd, args: [WFC, ...args], env: { PATH: process.env.PATH ?? "", HOME: cwd } };
}

/** The median of `round`, against `wfc run` in the same project, which also fills the cache. */
async function againstRun(job: Job, round: () => Promise<unknown>, waitMs = 0): Promise<Figure[]> {
  const [floor] = await measure({ ...job, args: [WFC, "run", SKILL] });
  const times: number[] = [];
  for (const _ of range(ROUNDS)) {
    const began = performance.now();
    await round();
    times.push(performance.now() - began - waitMs);
  }
  return [ratio({ ms: median(times) }, floor, "`wfc run`", 1.5)];
}

async function watch(stage: Stage, count: number): Promise<Figure[]> {
  const job = await wfc(stage, count, "watch", SKILL, "--on-change", "*.txt");
  const child = spawn(process.execPath, job.args, { ...job, stdio: ["ignore", "ignore", "pipe"] });
  const lines = createInterface({ input: child.stderr })[Symbol.asyncIterator]();
  const heard = async (words: string) => {
    for (let line = await lines.next(); !line.value?.includes(words); line = await lines.next())
      if (line.done || line.value.includes("has failed")) throw new Error("The watch has failed.");
  };
  try {
    await heard("Watching");
    const change = () => {
      writeFileSync(join(job.cwd, "a.txt"), String(performance.now()));
      return heard("has succeeded");
    };
    return await againstRun(job, change, QUIET_MS);
  } finally {
    if (child.kill()) await once(child, "close");
  }
}

async function mcp(stage: Stage, count: number): Promise<Figure[]> {
  const job = await wfc(stage, count, "mcp");
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, ...job }));
  try {
    const call = async () => {
      if ((await client.callTool({ name: "bench" })).isError) throw new Error("The call has failed.");
    };
    return await againstRun(job, call);
  } finally {
    await client.close();
  }
}

/** `check` is the limit of a command that reads the skill, and `run` that of one that runs it. */
function rowsFor(count: number, limits: { check: number; run: number }): Row[] {
  const steps = `${count.toLocaleString("en")} steps`;
  const command =
    (limit: number, ...args: string[]) =>
    async (stage: Stage) =>
      againstNode(stage, await wfc(stage, count, ...args), limit);
  return [
    [`\`wfc init\`, beside a skill of ${steps}`, command(limits.check + 2, "init", "--force", "-o", "new.md")],
    [`\`wfc skills list\`, ${steps}`, command(limits.check, "skills", "list")],
    [`\`wfc skills run\`, ${steps}`, command(limits.run + 1, "skills", "run", "bench")],
    [`\`wfc watch\`, from a settled change to the result, ${steps}`, (stage) => watch(stage, count)],
    [`\`wfc mcp\`, a call of a skill, ${steps}`, (stage) => mcp(stage, count)],
  ];
}

export const SERVING_ROWS: Row[] = [
  ["`wfc mcp`, start and end", async (stage) => againstNode(stage, await wfc(stage, 3, "mcp"), 6)],
  ...rowsFor(3, { check: 4, run: 2.5 }),
  ...rowsFor(1000, { check: 10, run: 5 }),
];
