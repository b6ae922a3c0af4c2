// Whole runs on Temporal's dev server, from the client's start to its exit. The workers are running already.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { inPackage } from "../../src/package-root.js";
import { startServer, TEMPORAL } from "../../test/real/temporal-server.js";
import { wfc } from "../harness/jobs.js";
import { execute } from "../harness/process-job.js";
import type { Job, MakeJob, Reference, Row } from "../harness/row.js";
import type { Place, Stage } from "../harness/stage.js";
import { asFastAs, times } from "../harness/targets.js";

const [IN_SEQUENCE, FANNED_OUT, AT_ONCE] = [20, 200, 20];
const [WAITING_STEPS, SLOTS] = [50, 5];

const skill = (...steps: string[]) => ["---", "name: bench", "---", "```runeflow", ...steps, "```", ""].join("\n");

const command = (id: string, text: string, ...more: string[]) =>
  [`step ${id} type=cli {`, `command: ${text}`, ...more, "}"].join("\n");

const fanOut = (count: number, concurrency: number, text: string) =>
  command("all", text, `each: ${JSON.stringify([...Array(count).keys()])}`, `concurrency: ${concurrency}`);

/** The same commands as one would have Temporal run them without wfc. */
const BY_HAND = {
  "workflows.mjs": `import { proxyActivities } from "@temporalio/workflow";
const { sh } = proxyActivities({ startToCloseTimeout: "1 minute", heartbeatTimeout: "30 seconds" });
export async function run() {
  for (let i = 0; i < ${IN_SEQUENCE}; i++) await sh("echo 0");
  const results = [];
  let next = 0;
  const lane = async () => { while (next < ${FANNED_OUT}) { const i = next++; results[i] = await sh("echo " + i); } };
  await Promise.all(Array.from({ length: ${AT_ONCE} }, lane));
  return { last: results.at(-1).stdout };
}`,
  "worker.mjs": `import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { NativeConnection, Worker } from "@temporalio/worker";
const connection = await NativeConnection.connect({ address: process.env.TEMPORAL_ADDRESS });
const activities = { sh: (script) => promisify(execFile)("/bin/sh", ["-c", script]) };
const worker = await Worker.create({ connection, taskQueue: "hand", activities, workflowsPath: process.cwd() + "/workflows.mjs" });
console.error("Working on it.");
await worker.run();`,
  "client.mjs": `import { Client, Connection } from "@temporalio/client";
const connection = await Connection.connect({ address: process.env.TEMPORAL_ADDRESS });
console.log(JSON.stringify(await new Client({ connection }).workflow.execute("run", { taskQueue: "hand", workflowId: "hand" })));
process.exit(0);`,
};

/** Starts a server and workers for the project at `place`, and gives the job of its client. */
async function deploy(stage: Stage, place: Place, expect: string, workers = 1, ...flags: string[]): Promise<Job> {
  const server = await startServer();
  stage.onClose(server.stop);
  const [cwd, env] = [place.cwd, { ...place.env, TEMPORAL_ADDRESS: server.address }];
  symlinkSync(inPackage("node_modules"), join(cwd, "node_modules"));
  for (let count = 0; count < workers; count++) {
    const worker = spawn(process.execPath, ["worker.mjs", ...flags], { cwd, env, stdio: ["ignore", "ignore", "pipe"] });
    stage.onClose(() => worker.kill("SIGKILL"));
    await Promise.race([
      new Promise<void>((ready) => worker.stderr.on("data", (text) => String(text).includes("Working on") && ready())),
      once(worker, "exit").then(([code]) => Promise.reject(new Error(`A worker exited with ${code}.`))),
    ]);
  }
  return { time: async () => (await execute({ cwd, env, args: ["client.mjs"], expect })).ms };
}

const built =
  (steps: string[], count: number, workers?: number, ...flags: string[]): MakeJob =>
  async (stage) => {
    const place = stage.place({ "skill.md": skill(...steps, `output { last: steps.all[${count - 1}].stdout ?? "" }`) });
    await execute({ ...place, args: wfc("build", "skill.md", "--target", "temporal", "-o", "."), expect: "Built" });
    return deploy(stage, place, `"${count - 1}\\n"`, workers, ...flags);
  };

const sequence = Array.from({ length: IN_SEQUENCE }, (_, index) => command(`s${index}`, "echo 0"));

const WRITTEN_BY_HAND: Reference = {
  name: "written by hand",
  job: (stage) => deploy(stage, stage.place(BY_HAND), `"${FANNED_OUT - 1}\\n"`),
};

const waiting = (workers: number) =>
  built(
    [fanOut(WAITING_STEPS, WAITING_STEPS, "sleep 1; echo {{ item }}")],
    WAITING_STEPS,
    workers,
    "--concurrency",
    String(SLOTS),
  );

const ONE_WORKER: Reference = { name: "one worker", job: waiting(1) };

const ROWS: Row[] = [
  {
    name: `${IN_SEQUENCE} commands in sequence, then ${FANNED_OUT} in a fan-out`,
    job: built([...sequence, fanOut(FANNED_OUT, AT_ONCE, "echo {{ item }}")], FANNED_OUT),
    floor: WRITTEN_BY_HAND,
    targets: { 0: [times(1.2, WRITTEN_BY_HAND)] },
  },
  {
    name: `${WAITING_STEPS} steps of 1 s, on two workers of ${SLOTS} slots`,
    job: waiting(2),
    floor: ONE_WORKER,
    targets: { 0: [asFastAs(1.7, ONE_WORKER)] },
  },
];

const isInstalled = existsSync(TEMPORAL);
export const TEMPORAL_ROWS = isInstalled ? ROWS : [];
export const TEMPORAL_NOTES = isInstalled ? [] : ["Temporal was not timed: `test/real/install-programs` installs it."];
