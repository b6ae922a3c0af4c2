import { setTimeout as sleep } from "node:timers/promises";
import {
  ApplicationFailure,
  CancelledFailure,
  type Client,
  WorkflowExecutionAlreadyStartedError,
  WorkflowFailedError,
  type WorkflowHandle,
  WorkflowNotFoundError,
  WorkflowUpdateFailedError,
} from "@temporalio/client";
import type { RunResult } from "../api.js";
import { messageOf, Refusal } from "../errors.js";
import { FAILED, type Log, REFUSED, type Report, type Request, type Status, WORKFLOW_TYPE } from "./protocol.js";

const POLL_MS = { first: 100, longest: 1000 };
/** After this long without a word, the user is told that there may be no worker. */
const PATIENCE_MS = 5000;

/** A run on the cluster. Its ID is that of its workflow. */
export class RemoteRun {
  private readonly handle: WorkflowHandle;
  /** How many lines of progress are behind us. */
  private seen = 0;

  constructor(
    private readonly client: Client,
    private readonly id: string,
    private readonly taskQueue: string,
    private readonly print: (line: string) => void,
  ) {
    this.handle = client.workflow.getHandle(id);
  }

  /** A run that had finished before shows no progress. */
  get hasSeenWork(): boolean {
    return this.seen > 0;
  }

  /** Starts or continues the run, and follows it until it ends or waits. */
  async attend(request: Request): Promise<RunResult<unknown>> {
    const hint = setTimeout(
      () => this.print(`! No worker has answered yet. Is one working from ${this.taskQueue}?`),
      PATIENCE_MS,
    );
    const over = new AbortController();
    try {
      await this.send(request);
      return await Promise.race([this.ending(), this.pause(over.signal, () => clearTimeout(hint))]);
    } finally {
      clearTimeout(hint);
      over.abort();
    }
  }

  private async send(request: Request): Promise<void> {
    const { id: workflowId, taskQueue } = this;
    try {
      await this.client.workflow.start(WORKFLOW_TYPE, { workflowId, taskQueue, args: [request] });
      this.seen = 0;
      return;
    } catch (error) {
      if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
    }
    try {
      this.seen = await this.handle.executeUpdate<number, [Request]>("resume", { args: [request] });
    } catch (error) {
      // It has ended this very moment.
      if (error instanceof WorkflowNotFoundError) return this.send(request);
      throw error instanceof WorkflowUpdateFailedError ? new Refusal(messageOf(error.cause)) : error;
    }
  }

  private async ending(): Promise<RunResult<unknown>> {
    const { progress, ...result } = (await this.handle.result().catch((error: unknown): Report => {
      if (!(error instanceof WorkflowFailedError)) throw error;
      const { cause } = error;
      if (cause instanceof CancelledFailure)
        return { run_id: this.id, status: "canceled", outputs: null, progress: { lines: [], end: 0 } };
      if (cause instanceof ApplicationFailure && cause.type === FAILED) return cause.details?.[0] as Report;
      if (cause instanceof ApplicationFailure && cause.type === REFUSED) throw new Refusal(cause.message);
      throw new Error(`Temporal has ended the run ${this.id}: ${messageOf(cause ?? error)}`);
    })) as Report;
    this.show(progress);
    return result;
  }

  /** Shows progress, and resolves if the run comes to wait. */
  private async pause(signal: AbortSignal, onWord: () => void): Promise<RunResult<unknown>> {
    for (let delayMs = POLL_MS.first; ; delayMs = Math.min(delayMs * 1.5, POLL_MS.longest)) {
      await sleep(delayMs, undefined, { signal });
      // A query fails while workers come and go, which the run outlasts.
      const status = await this.handle.query<Status, [number]>("status", this.seen).catch(() => undefined);
      if (!status) continue;
      onWord();
      this.show(status.progress);
      if (status.refusal) throw new Refusal(status.refusal);
      if (status.waiting) return { run_id: this.id, status: "halted_on_input", outputs: null, waiting: status.waiting };
    }
  }

  private show({ lines, end }: Log): void {
    const unseen = end - this.seen;
    if (unseen <= 0) return;
    if (unseen > lines.length) this.print(`· ${unseen - lines.length} more lines`);
    for (const line of lines.slice(-unseen)) this.print(line);
    this.seen = end;
  }
}
