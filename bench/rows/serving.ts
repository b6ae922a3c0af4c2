// `skills`, `watch` and `mcp`. The last two are timed once they are up, from the cause to the result.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { QUIET_MS } from "../../src/watch/watcher.js";
import { cached, cold, setUp, timed, wfc } from "../harness/jobs.js";
import { verify } from "../harness/process-job.js";
import type { Job, MakeJob, Row } from "../harness/row.js";
import { INPUTS, SKILL } from "../workloads/markdown.js";
import { transforms } from "../workloads/uniform.js";
import type { Sized } from "../workloads/workload.js";

const PROJECT_SKILL = ".runeflow/skills/bench.md";
const sizes = [3, 100, 1000];

const project: Sized = (size) => {
  const workload = transforms(size);
  return { ...workload, files: { [PROJECT_SKILL]: workload.files[SKILL] ?? "", "package.json": "{}" } };
};

/** A first round, which does not count, fills the build cache. */
async function warm(job: Job): Promise<Job> {
  await job.time();
  return job;
}

const watching: MakeJob = async (stage, size) => {
  const workload = project(size);
  const place = await setUp(stage, workload);
  const args = wfc("watch", PROJECT_SKILL, "--on-change", "*.txt", "--input", INPUTS);
  const child = spawn(process.execPath, args, { ...place, stdio: ["ignore", "pipe", "pipe"] });
  stage.onClose(() => child.kill() && once(child, "close"));
  let outputs = "";
  child.stdout.on("data", (chunk) => {
    outputs += chunk;
  });
  const lines = createInterface({ input: child.stderr })[Symbol.asyncIterator]();
  const heard = async (words: string) => {
    for (let line = await lines.next(); !line.value?.includes(words); line = await lines.next())
      if (line.done || line.value.includes("has failed")) throw new Error("The watch has failed.");
  };
  await heard("Watching");
  return warm({
    async time() {
      outputs = "";
      writeFileSync(join(place.cwd, "a.txt"), String(performance.now()));
      const ms = await timed(() => heard("has succeeded"));
      await sleep(20); // A change in the very millisecond in which a run ends could be its own.
      verify(outputs, workload.result, "wfc watch");
      return ms - QUIET_MS;
    },
  });
};

const callingOverMcp: MakeJob = async (stage, size) => {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  const workload = project(size);
  const place = await setUp(stage, workload);
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: wfc("mcp"), ...place }));
  stage.onClose(() => client.close());
  const call = async () => {
    const { structuredContent } = await client.callTool({ name: "bench", arguments: JSON.parse(INPUTS) });
    verify(JSON.stringify(structuredContent ?? null), workload.result, "wfc mcp");
  };
  return warm({ time: () => timed(call) });
};

export const SERVING_ROWS: Row[] = [
  { name: "`skills list`", sizes, job: cold(project, () => ({ args: wfc("skills", "list"), expect: "bench" })) },
  {
    name: "`skills run`, build cached",
    sizes,
    job: cached(project, ({ result }) => ({ args: wfc("skills", "run", "bench", "--input", INPUTS), expect: result })),
  },
  { name: "`watch`, from a settled change to the result, build cached", sizes, job: watching },
  {
    name: "`mcp`, start and end",
    job: cold(
      () => project(3),
      () => ({ args: wfc("mcp"), expect: /^$/ }),
    ),
  },
  { name: "`mcp`, a call of a skill, build cached", sizes, job: callingOverMcp },
];
