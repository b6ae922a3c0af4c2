// What all activities of one worker have in common.
import { resolve } from "node:path";
import { activityInfo } from "@temporalio/activity";
import { Environment, type Variables } from "../../environment.js";
import { messageOf, Refusal } from "../../errors.js";
import { assertShared, folderOf } from "../codec.js";
import { WorkflowPayloads } from "../payloads.js";
import type { Program, Terms } from "../protocol.js";

export interface Settings {
  runsDir: string;
  heartbeatMs: number;
  workspaceQueue?: string;
}

/** A run, as an activity finds it on this machine. */
export interface Visit {
  id: string;
  folder: string;
  environment: Environment;
  payloads: WorkflowPayloads;
}

export class Site {
  /** By the session's mark. What lasts from step to step, such as a connection, belongs to an environment. */
  private readonly environments = new Map<string, Environment>();

  constructor(
    readonly program: Program,
    readonly settings: Settings,
  ) {}

  /** The run that the current activity belongs to. */
  get run(): { id: string; folder: string } {
    const id = activityInfo().workflowExecution?.workflowId ?? "";
    return { id, folder: folderOf(this.settings.runsDir, id) };
  }

  async visit<T>({ mark, env, cwd }: Terms, work: (visit: Visit) => Promise<T>, { isLast = false } = {}): Promise<T> {
    const { id, folder } = this.run;
    assertShared(folder);
    const { workflow, workspace } = this.program;
    const environment = this.environments.get(mark) ?? this.environmentFor(folder, env, cwd);
    // Only a process that has the workspace to itself is sure to see the session's end.
    const isKept = workspace === "process" && !isLast && activityInfo().taskQueue === this.settings.workspaceQueue;
    if (isKept) this.environments.set(mark, environment);
    if (isLast) this.environments.delete(mark);
    try {
      return await work({ id, folder, environment, payloads: new WorkflowPayloads(folder, environment.secrets) });
    } catch (error) {
      // It goes into the history, and may quote anything.
      const message = environment.secrets.redact(messageOf(error));
      throw error instanceof Refusal ? new Refusal(message) : new Error(message);
    } finally {
      if (this.environments.get(mark) !== environment)
        for (const facility of workflow.facilities?.() ?? []) await facility.release?.(environment);
    }
  }

  private environmentFor(folder: string, env: Terms["env"], cwd: string): Environment {
    const { meta } = this.program.workflow;
    const plain = new Environment(meta);
    const given = new WorkflowPayloads(folder, plain.secrets).unpack(env) as Variables | undefined;
    const environment = given ? new Environment(meta, given) : plain;
    environment.assertSufficient();
    environment.cwd = resolve(cwd);
    return environment;
  }
}
