// A scratch project with a worker project in it, on the dev server.
import { mkdirSync, symlinkSync } from "node:fs";
import { basename } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { inPackage } from "../../src/package-root.js";
import { buildFile } from "../../src/pipeline/compile.js";
import { Project, skill } from "../support/project.js";
import { type Server, startServer } from "./temporal-server.js";

/** One server for the tests of a file or a `describe`. */
export function useServer(...settings: string[]): Server {
  const server = {} as Server;
  beforeAll(async () => void Object.assign(server, await startServer(...settings)), 60_000);
  afterAll(() => server.stop());
  return server;
}

export class Deployment {
  /** A run ID that no other test has. */
  readonly id: string;
  readonly runsDir: string;

  constructor(
    readonly server: Server,
    readonly project: Project,
  ) {
    this.id = basename(project.root);
    this.runsDir = project.at("../runs");
    Object.assign(project.env, { TEMPORAL_ADDRESS: server.address, TEMPORAL_TASK_QUEUE: this.id });
    symlinkSync(inPackage("node_modules"), project.at("../node_modules"));
  }

  get handle() {
    return this.server.client.workflow.getHandle(this.id);
  }

  async build(file = "skill.md", out = "out"): Promise<this> {
    const { project } = this;
    const { files, diagnostics } = await buildFile(project.at(file), project.at(`../${out}`), { target: "temporal" });
    if (!files) expect.fail(JSON.stringify(diagnostics.list().map(({ message }) => message)));
    for (const { path, text } of files) project.write(path, text);
    return this;
  }

  /** Starts a worker in the project's folder, or in `folder`. Commands find its `name` in `$WORKER`. */
  async worker({ name = "w", folder = ".", out = "out", flags = [] as string[] } = {}) {
    const { project } = this;
    mkdirSync(project.at(folder), { recursive: true });
    const entry = project.at(`../${out}/worker.mjs`);
    const worker = project.startIn(folder, { WORKER: name }, entry, "--runs-dir", this.runsDir, ...flags);
    onTestFinished(async ({ task }) => {
      worker.kill("SIGKILL");
      if (task.result?.errors) console.error((await worker.done).stderr.slice(-4000));
    });
    await Promise.race([
      new Promise<void>((ready) => worker.stderr.on("data", (text) => text.includes("Working on") && ready())),
      worker.done,
    ]);
    return worker;
  }

  /** Starts the client, with no run named. */
  client(...args: string[]) {
    return this.project.start("../out/client.mjs", "--runs-dir", this.runsDir, ...args);
  }

  /** Starts or continues the test's run. */
  run(...args: string[]) {
    return this.client("--run-id", this.id, ...args).done;
  }

  /** The history of each execution of the run, oldest first. */
  async histories() {
    const histories = [];
    for (let runId: string | undefined; ; ) {
      const { events } = await this.server.client.workflow.getHandle(this.id, runId).fetchHistory();
      histories.unshift(events);
      runId = events[0].workflowExecutionStartedEventAttributes.continuedExecutionRunId;
      if (!runId) return histories;
    }
  }

  /** All histories as one text, with their payloads spelled out. */
  async historyText(): Promise<string> {
    const spell = (value: unknown): string => {
      if (value instanceof Uint8Array) return Buffer.from(value).toString();
      return typeof value === "object" && value !== null ? Object.values(value).map(spell).join("\n") : String(value);
    };
    return spell(await this.histories());
  }
}

export function deployed(server: Server, frontmatter: string, workflow: string, files: Record<string, string> = {}) {
  return new Deployment(server, new Project({ "skill.md": skill(frontmatter, workflow), ...files })).build();
}
