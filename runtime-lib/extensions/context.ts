// What a module's functions are told of the run. They get copies, so that nothing they do changes it.
import { isoTime } from "../engine/outcome.js";
import type { Session } from "../engine/session.js";
import { patternOf } from "../paths.js";
import { field } from "../values.js";
import type { Metadata, RunState, StepContext, StepInfo, StepRun } from "./types.js";

/** What the compiler knows of a workflow. */
export interface WorkflowInfo {
  metadata: Metadata;
  constants: RunState["consts"];
  /** By path, with `[]` for any item or round. */
  steps: Record<string, Omit<StepInfo, "path">>;
}

export class RunContext {
  constructor(
    readonly session: Session,
    readonly workflow: WorkflowInfo,
  ) {}

  /** Gives nothing for a fan-out as a whole, whose items are the steps. */
  stepAt(path: string): StepInfo | undefined {
    const step = field(this.workflow.steps, patternOf(path));
    return step && { ...step, path };
  }

  of(step: StepInfo): StepContext {
    const { id, journal } = this.session;
    const { constants } = this.workflow;
    const stepMap = this.stepMap();
    const state = {
      get inputs() {
        return structuredClone(journal.unpack(journal.history.header?.inputs)) as RunState["inputs"];
      },
      get consts() {
        return structuredClone(constants);
      },
      stepMap,
    };
    return { runId: id, step, state };
  }

  stepRun(path: string): StepRun | undefined {
    const { journal } = this.session;
    const [past, step] = [journal.history.steps.get(path), this.stepAt(path)];
    if (step && journal.history.skipped.has(path))
      return { id: step.id, kind: step.kind, status: "skipped", attempts: 0, inputs: {}, outputs: null, error: null };
    if (!step || !past?.finish) return undefined;
    const { status, error, outputs, at } = past.finish;
    if (status !== "success" && status !== "failed") return undefined;
    return {
      id: step.id,
      kind: step.kind,
      status,
      attempts: past.start.attempt,
      inputs: structuredClone(journal.unpack(past.start.inputs)),
      outputs: structuredClone(journal.unpack(outputs)) ?? null,
      error: error ? { name: error.name, message: error.message } : null,
      started_at: isoTime(past.startedAt),
      finished_at: isoTime(at),
    };
  }

  /** Reads the journal on demand. A copy for each step would take time that grows with the square of their number. */
  private stepMap(): RunState["stepMap"] {
    const read = (key: string | symbol) => (typeof key === "string" ? this.stepRun(key) : undefined);
    const { steps, skipped } = this.session.journal.history;
    return new Proxy(
      {},
      {
        get: (_, key) => read(key),
        has: (_, key) => read(key) !== undefined,
        ownKeys: () => [...new Set([...steps.keys(), ...skipped])],
        getOwnPropertyDescriptor(_, key) {
          const value = read(key);
          return value && { value, enumerable: true, configurable: true };
        },
      },
    );
  }
}
