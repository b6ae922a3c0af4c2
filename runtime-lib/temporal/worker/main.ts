// The command line of `worker.mjs`.
import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { hostname } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import {
  type BundleOptions,
  bundleWorkflowCode,
  DefaultLogger,
  NativeConnection,
  Runtime,
  Worker,
} from "@temporalio/worker";
import { Environment } from "../../environment.js";
import { messageOf, Refusal } from "../../errors.js";
import { OWNER_ONLY_FOLDER } from "../../journal/disk.js";
import { lockRun } from "../../journal/lock.js";
import { joinCluster } from "../cluster.js";
import { DEFAULT_SHARED_FOLDER } from "../codec.js";
import type { Program } from "../protocol.js";
import { activitiesOf, heartbeatInterval } from "./activities.js";
import { Site } from "./site.js";

const FLAGS = {
  "runs-dir": { type: "string", default: DEFAULT_SHARED_FOLDER },
  workspace: { type: "string" },
  concurrency: { type: "string", default: "100" },
  "heartbeat-timeout": { type: "string", default: "30" },
  grace: { type: "string", default: "20" },
  help: { type: "boolean", short: "h" },
} as const;

const HELP = `Usage: node worker.mjs [flags]

Runs steps in the current folder. TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE and TEMPORAL_TASK_QUEUE say for whom.

Flags:
  --runs-dir DIR               The folder that all workers and clients share. Default: ${DEFAULT_SHARED_FOLDER}
  --workspace NAME             Workers of one name may share a run's commands. Default: this machine and folder
  --concurrency N              How many steps it takes at once from each of its queues. Default: ${FLAGS.concurrency.default}
  --heartbeat-timeout SECONDS  After this much silence, a step counts as interrupted. Default: ${FLAGS["heartbeat-timeout"].default}
  --grace SECONDS              How long steps may go on after SIGTERM or Ctrl-C. Default: ${FLAGS.grace.default}`;

/** `workflows` is the module for Temporal's sandbox. */
export function startWorker(program: Program, workflows: URL): void {
  serve(program, fileURLToPath(workflows)).then(
    () => process.exit(0),
    (error: unknown) => {
      console.error(messageOf(error));
      process.exit(error instanceof Refusal ? 2 : 1);
    },
  );
}

async function serve(program: Program, workflowsPath: string): Promise<void> {
  const flags = readFlags();
  if (flags.help) return console.log(HELP);
  const { runsDir, heartbeatMs } = flags;
  const { meta } = program.workflow;
  new Environment(meta).assertSufficient();
  const workspace = await claimWorkspace(program, runsDir, flags.workspace);

  const usual = new DefaultLogger("WARN");
  // The workspace's queue has no workflows by design.
  const logger = new DefaultLogger("WARN", ({ level, message, meta }) => {
    if (!message.startsWith("No workflows registered")) usual.log(level, message, meta);
  });
  Runtime.install({ logger });
  const cluster = await joinCluster(meta, runsDir, (options) => NativeConnection.connect(options));
  const workspaceQueue = workspace && `${cluster.taskQueue}@${workspace}`;
  const common = {
    ...cluster,
    activities: activitiesOf(new Site(program, { runsDir, heartbeatMs, workspaceQueue })),
    maxConcurrentActivityTaskExecutions: flags.concurrency,
    maxHeartbeatThrottleInterval: heartbeatInterval(heartbeatMs),
    shutdownGraceTime: flags.graceMs,
  };
  const workers = [
    await Worker.create({
      ...common,
      workflowBundle: await bundleWorkflowCode({ workflowsPath, logger, webpackConfigHook }),
    }),
  ];
  if (workspaceQueue) workers.push(await Worker.create({ ...common, taskQueue: workspaceQueue }));
  const running = Promise.all(workers.map((worker) => worker.run()));
  console.error(
    `Working on ${meta.name} (build ${program.build}), from ${workers.map(({ options }) => options.taskQueue).join(" and ")}.`,
  );
  await running;
}

/** The SDK takes a stack trace for each promise, which is most of a workflow's time. Those of a bundle tell nobody anything. */
const webpackConfigHook: BundleOptions["webpackConfigHook"] = (config) => ({
  ...config,
  entry: ["data:text/javascript,Error.stackTraceLimit=undefined", ...(config.entry as string[])],
});

function readFlags() {
  let values: ReturnType<typeof parseArgs<{ options: typeof FLAGS }>>["values"];
  try {
    ({ values } = parseArgs({ options: FLAGS }));
  } catch (error) {
    throw new Refusal(`${messageOf(error)}\nSee --help.`);
  }
  const wholeNumber = (name: "concurrency" | "heartbeat-timeout" | "grace", least: number) => {
    const given = values[name] ?? "";
    if (/^\d+$/.test(given) && Number(given) >= least) return Number(given);
    throw new Refusal(`--${name} takes a whole number from ${least}, but got "${given}".`);
  };
  return {
    ...values,
    runsDir: resolve(values["runs-dir"] ?? ""),
    concurrency: wholeNumber("concurrency", 1),
    heartbeatMs: wholeNumber("heartbeat-timeout", 1) * 1000,
    graceMs: wholeNumber("grace", 0) * 1000,
  };
}

/** Gives the workspace's name, if the program has steps that need one. */
async function claimWorkspace(
  { workflow, workspace }: Program,
  runsDir: string,
  name: string | undefined,
): Promise<string | undefined> {
  if (!workspace) return undefined;
  const hash = (text: string) => createHash("sha256").update(text).digest("hex").slice(0, 8);
  const chosen = name || `${hostname()}-${hash(process.cwd())}`;
  if (workspace === "folder") return chosen;

  // Agents take turns, and a server keeps its state, only within one process.
  const folder = join(runsDir, ".workspaces", hash(`${workflow.meta.name} ${chosen}`));
  mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
  const unlock = await lockRun(folder).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(
      "Another worker has this workspace, and this workflow's steps need it to themselves. Start this one in a checkout of its own.",
    );
  });
  process.on("exit", unlock);
  return chosen;
}
