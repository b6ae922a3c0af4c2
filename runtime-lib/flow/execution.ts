import type { Scope } from "../engine/scope.js";
import { type Call, lastIdOf, makeCall, type Site } from "./call.js";
import { complete, type Verdict } from "./calls/done.js";
import { contextOf } from "./context.js";
import { FlowError } from "./failures.js";
import { readNamedGate } from "./gates.js";
import type { Kit } from "./kit.js";
import type { Lanes } from "./lanes.js";
import { type Handling, lazyStep } from "./lazy-step.js";
import type { Flow } from "./load.js";
import type { Verb } from "./rules.js";
import { Traffic } from "./traffic.js";
import type { Step } from "./types.js";

/** What a flow and its children share. */
export interface Host {
  kit: Kit;
  lanes: Lanes;
  /** Tells of trouble in the flow's code that no `await` leads to. */
  fault?: AbortSignal;
}

/** One pass through a flow's body: it numbers the calls, and holds the body to the rules of completion. */
export class Execution {
  private readonly traffic: Traffic;
  private readonly steps = new Map<string, Handling>();
  private verdict: Verdict | undefined;

  constructor(
    readonly flow: Flow,
    readonly host: Host,
    private readonly scope: Scope,
    private readonly input: unknown,
    private readonly parent?: Execution,
  ) {
    this.traffic = new Traffic(scope, host.lanes);
  }

  get isChild(): boolean {
    return this.parent !== undefined;
  }

  /** The id of the step that records the verdict. */
  get verdictId(): string {
    return `complete-${this.steps.size + 1}`;
  }

  child(flow: Flow, scope: Scope, input: unknown): Execution {
    return new Execution(flow, this.host, scope, input, this);
  }

  async run(): Promise<Verdict> {
    const { fault } = this.host;
    const abandon = () => this.end(fault?.reason);
    fault?.addEventListener("abort", abandon);
    this.runBody().then(
      () => this.end(this.leftUndone()),
      (error: unknown) => this.end(FlowError.from(error)),
    );
    try {
      await this.traffic.settled();
    } finally {
      fault?.removeEventListener("abort", abandon);
    }
    if (!this.verdict) throw missingCompletion(this.flow);
    return complete(this.scope, this.verdictId, this.verdict);
  }

  /** A misuse of `f` fails the flow even if its code catches the error. */
  guard<T>(use: () => T): T {
    try {
      return use();
    } catch (error) {
      throw this.traffic.fail(error);
    }
  }

  step<Kept, Value>(verb: Verb, call: Call<Kept, Value>): Step<Value> {
    const { scope, input, traffic } = this;
    const id = `${verb}-${this.steps.size + 1}`;
    this.assertOpen(id);
    const handling = { isAwaited: false, chained: 0 };
    this.steps.set(id, handling);
    const gates: Pick<Site<Value>, "gate" | "predicate"> = {};

    const begin = async () => {
      this.guard(() => this.assertOpen(id));
      const site = { scope, id, input, ...gates, followsFailure: this.hasFailed };
      return traffic.send(lastIdOf(site), call.lane, () => makeCall(call, site));
    };
    return lazyStep(handling, begin, (gate, because, hasBegun) =>
      this.guard(() => {
        if (hasBegun) throw new FlowError("unsupported_gate", `${id} has started, so it is too late for a gate.`);
        if (gates.gate || gates.predicate) throw new FlowError("unsupported_gate", `${id} already has a gate.`);
        if (typeof gate === "function") gates.predicate = { test: (value) => gate(value), because };
        else gates.gate = readNamedGate(gate);
      }),
    );
  }

  done(verdict: Verdict): void {
    if (this.verdict) throw new FlowError("duplicate_completion", `${this.flow.name} called f.done a second time.`);
    this.verdict = verdict;
  }

  private get hasFailed(): boolean {
    return this.traffic.failure !== undefined || Boolean(this.parent?.hasFailed);
  }

  private async runBody(): Promise<void> {
    const { body } = this.flow;
    // The journal compares the run's input on a resume, so the flow's code gets one that it may change.
    await body(contextOf(this), structuredClone(this.input));
  }

  private end(error: unknown): void {
    if (error !== undefined) this.traffic.fail(error);
    this.traffic.endBody();
  }

  private assertOpen(id: string): void {
    if (this.verdict)
      throw new FlowError(
        "operation_after_completion",
        `${id} comes after f.done, which does not leave the body. Return after it.`,
      );
  }

  /** What is wrong with the body's having returned now. */
  private leftUndone(): FlowError | undefined {
    if (!this.verdict) return missingCompletion(this.flow);
    const those = (test: (handling: Handling) => boolean) =>
      [...this.steps].flatMap(([id, handling]) => (test(handling) ? this.scope.pathOf(id) : [])).join(", ");
    const unawaited = those(({ isAwaited }) => !isAwaited);
    if (unawaited) return new FlowError("unawaited_step", `The flow never awaited ${unawaited}.`);
    const unsettled = those(({ chained }) => chained > 0);
    if (!unsettled) return undefined;
    return new FlowError(
      "unsettled_derived_work",
      `The flow returned before the work chained on ${unsettled} had ended.`,
    );
  }
}

const missingCompletion = ({ name }: Flow) =>
  new FlowError("missing_completion", `${name} returned without calling f.done.`);
