import type { Failure } from "../api.js";
import { ABORTED, REJECTED, type StepError } from "../errors.js";
import type { Recorded, StepHistory } from "../journal/history.js";
import type { FinishRecord, Numbered } from "../journal/records.js";
import { enclosingPaths } from "../paths.js";
import type { StepView } from "../progress/progress.js";
import { equal } from "../values.js";
import type { Action, StepOptions } from "./action.js";
import type { Budget } from "./budget.js";
import { withFailMessage } from "./fail-message.js";
import { type Frame, holdsFailure } from "./frame.js";
import type { Outcome } from "./outcome.js";
import type { Scope } from "./scope.js";
import type { Session } from "./session.js";

type Ending = Omit<FinishRecord, "type" | "path" | "at">;

/** One step at one path: its entry in the journal, read and written. */
export class Step<T, Kind extends Action<T> = Action<T>> implements StepView {
  readonly session: Session;
  readonly frame: Frame;

  constructor(
    readonly scope: Scope,
    readonly path: string,
    readonly action: Kind,
    readonly options: StepOptions<T>,
    /** The run goes on if this step fails. */
    readonly tolerant: boolean,
  ) {
    this.session = scope.session;
    this.frame = scope.frame;
  }

  get counted(): boolean {
    return this.frame.counted;
  }

  get past(): StepHistory | undefined {
    return this.session.journal.history.steps.get(this.path);
  }

  get budgets(): readonly Budget[] {
    const limits = [this.options.budget, "enter" in this.action ? this.action.budget : undefined];
    return [...this.frame.budgets, ...limits.flatMap((own) => (own ? { ...own, path: this.path } : []))];
  }

  /** Whether `past` is about the work that this step would do now. */
  matches({ start }: StepHistory, source: Recorded = this.session.journal): boolean {
    const { kind, inputs } = this.action;
    return (
      start.kind === kind && start.revision === this.options.revision && equal(source.unpack(start.inputs), inputs)
    );
  }

  /** The recorded ending, if it is one that a resume must respect. */
  get standingFinish(): Numbered<FinishRecord> | undefined {
    const finish = this.past?.finish;
    if (!finish || this.#isDueAgain(finish.line)) return undefined;
    if (finish.status === "success") return finish;
    if (finish.status !== "failed") return undefined;
    if (finish.tolerated && this.tolerant) return finish;
    return holdsFailure(this.frame, finish, this.session.journal.history) ? finish : undefined;
  }

  /** Whether `--keep` names this step or one around it. */
  get isKept(): boolean {
    return [...this.#lineage()].some((path) => this.session.keep.includes(path));
  }

  /** Whether `--rerun` has named this step, or one around it, after `line`. */
  isOrderedAgain(line: number): boolean {
    return this.session.journal.history.isOrderedAgain(this.#lineage(), line);
  }

  /** Whether the step must run although the journal has its result at `line`. */
  #isDueAgain(line: number): boolean {
    const { beganAt = 0, endedAt = 0 } = this.scope.position;
    if (line < endedAt) return true;
    // A group that stays failed has no use for its set-up.
    const isSetUp = this.options.rerun === "always" && this.frame.replaying !== "failed";
    return (isSetUp && line < Math.max(this.session.openedAt, beganAt)) || this.isOrderedAgain(line);
  }

  /** The paths of this step and of all around it. Only the frames know of `parallel` blocks. */
  *#lineage(): Generator<string> {
    yield* enclosingPaths(this.path);
    for (let frame: Frame | undefined = this.frame; frame; frame = frame.parent) yield frame.path;
  }

  /** Gives the start's line in the journal. */
  start(attempt: number): number {
    const { journal } = this.session;
    const { path, action, options } = this;
    const inputs = journal.pack(action.inputs);
    journal.append({
      type: "start",
      path,
      kind: action.kind,
      attempt,
      at: Date.now(),
      revision: options.revision,
      inputs,
    });
    this.announce();
    return this.past?.start.line ?? 0;
  }

  /** Tells the facilities that the journal has news of this step. */
  announce(): void {
    for (const facility of this.session.facilities) facility.changed?.(this.session);
  }

  /** Records how the open attempt ended. */
  finish(ending: Ending): void {
    const { journal } = this.session;
    const outputs = "enter" in this.action ? undefined : journal.pack(ending.outputs);
    journal.append({ type: "finish", path: this.path, ...ending, at: Date.now(), outputs });
    // Written at once, so that a kill cannot make finished work look interrupted. The next effect syncs it.
    const isWork = "effect" in this.action && (this.action.effect !== "none" || this.action.kind === "gate");
    if ((isWork || this.options.verify || this.options.after) && ending.status !== "interrupted") journal.flush();
    this.announce();
  }

  succeed(value: T, note?: string): Outcome<T> {
    this.finish({ status: "success", reason: "success", outputs: value });
    return this.conclude(value, note);
  }

  /** Records a final failure. */
  fail(error: StepError, retry_at?: number): Outcome<T> {
    const failure = this.redacted(withFailMessage(error.failure, this.options.failMessage) ?? error.failure);
    const tolerated = this.#tolerates(failure);
    const keepsResult = tolerated && this.options.keepsResult && "perform" in this.action;
    const value = keepsResult ? this.action.resultAfter?.(failure.message, error.hints.output) : undefined;
    this.finish({ status: "failed", reason: failure.reason, error: failure, outputs: value, tolerated, retry_at });
    return this.conclude(value);
  }

  #tolerates({ name, budget }: Failure): boolean {
    const isCleanup = this.scope.position.endedAt !== undefined;
    if (name === ABORTED || (name === REJECTED && this.options.heedsRejection && !isCleanup)) return false;
    // A step cannot excuse itself from the budget of a group around it, or of the run.
    return this.tolerant && !this.frame.budgets.some(({ path }) => path === budget);
  }

  /** Hands the recorded ending to the program. */
  conclude(value: T | undefined, note?: string): Outcome<T> {
    const { past, path } = this;
    if (!past?.finish) throw new Error(`The step ${path} has not finished.`);
    const { line, error, tolerated, at } = past.finish;
    for (let frame: Frame | undefined = this.frame; frame; frame = frame.parent) {
      frame.latest = Math.max(frame.latest, line);
    }
    const goesOn = Boolean(tolerated && this.tolerant);
    if (!this.frame.replaying) this.session.progress.ended(this, { past, note, goesOn });
    return {
      value,
      status: error ? "failed" : "success",
      attempts: past.start.attempt,
      error: error && { name: error.name, message: error.message },
      path,
      inputs: this.action.inputs,
      startedAt: past.startedAt,
      finishedAt: at,
      fatal: goesOn ? undefined : error,
    };
  }

  /** Redacts once, here, so that later steps read the same message in this process and after a resume. */
  redacted(failure: Failure): Failure {
    const { redact, redactValue } = this.session.environment.secrets;
    const { message, cause, data, step = this.path } = failure;
    return {
      ...failure,
      step,
      message: redact(message),
      cause: cause && redact(cause),
      data: redactValue(data),
    };
  }
}
