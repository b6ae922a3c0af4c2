import { relative } from "node:path";
import { StepError } from "../errors.js";
import { spellKey } from "../paths.js";
import { conform, type Validator } from "../validator.js";
import { field } from "../values.js";
import type { Action, StepOptions } from "./action.js";
import { assertWithin } from "./budget.js";
import type { Frame } from "./frame.js";
import { type Done, notRun, type Outcome, raise } from "./outcome.js";
import { runStep } from "./run-step.js";
import type { Session } from "./session.js";
import { readFor, writeResultFile } from "./step-files.js";

/** Where in the run a scope's steps are: a step's path is `prefix + id + suffix`. */
interface Position {
  prefix?: string;
  suffix?: string;
  /** In a called workflow: an earlier attempt's clean-up may have undone set-up from before this journal line. */
  beganAt?: number;
  /** For `run_on` steps: results from before this journal line belong to an earlier ending. */
  endedAt?: number;
  /** For `run_on` steps: what made the workflow fail. */
  failure?: StepError;
}

/** The `run` of an emitted program. */
export class Scope {
  constructor(
    readonly session: Session,
    readonly frame: Frame,
    readonly position: Position = {},
  ) {}

  get id(): string {
    return this.session.id;
  }

  get dir(): string {
    return this.session.journal.folder;
  }

  /** Relative, so that it is the same in every checkout. */
  get artifacts(): string {
    const { host, environment, artifacts = this.dir } = this.session;
    return host?.artifacts ?? (relative(environment.cwd, artifacts) || ".");
  }

  get failedStep(): string | undefined {
    return this.position.failure?.failure.step;
  }

  get error(): string | undefined {
    return this.position.failure?.message;
  }

  /** Runs a step, or hands back its recorded result. Throws if it fails. */
  async step<T>(id: string, describe: () => Action<T>, options: StepOptions<T> = {}): Promise<Done<T>> {
    return raise(await this.settle(id, describe, options)) as Done<T>;
  }

  /** As `step`, but the run goes on if it fails. */
  async tolerate<T>(id: string, describe: () => Action<T>, options: StepOptions<T> = {}): Promise<Outcome<T>> {
    return raise(await runStep(this, this.pathOf(id), describe, options, true));
  }

  /** As `step`, but leaves it to `raise` to throw, so that the program can first keep the outcome for later readers. */
  settle<T>(id: string, describe: () => Action<T>, options: StepOptions<T> = {}): Promise<Outcome<T>> {
    return runStep(this, this.pathOf(id), describe, options, false);
  }

  /** `quietly` is for a step that nobody expected to run. */
  skip(id: string, { quietly = false } = {}): Outcome<never> {
    const { journal, progress, facilities } = this.session;
    const path = this.pathOf(id);
    if (!journal.history.skipped.has(path)) {
      journal.append({ type: "skip", path });
      for (const facility of facilities) facility.skipped?.(path);
    }
    if (!this.frame.replaying && !quietly) progress.skipped({ path, counted: this.frame.counted });
    return notRun;
  }

  /** Whether `--skip` or `--only` passes over the step. */
  passesOver(id: string): boolean {
    const { skip, only } = this.session.selection;
    return !this.position.prefix && Boolean(skip?.includes(id) || (only && !only.includes(id)));
  }

  variable(name: string): string | undefined {
    return field(this.session.environment.inherited, name);
  }

  secret(name: string): string {
    return this.session.environment.settings[name] ?? "";
  }

  /** Reads a file for the step `id`. A resume sees the same text, whatever later steps did to the file. */
  file(id: string, name: string): string {
    return readFor(this.session, this.pathOf(id), name);
  }

  /** Writes a step's JSON file and gives its path. Only steps whose `result_path` is read pay for one. */
  resultFile(outcome: Outcome<unknown>): string {
    return writeResultFile(this.session, outcome);
  }

  /** Checks the workflow's outputs. This happens before its `run_on` steps, since bad outputs are a failure. */
  outputs<T>(outputs: T, validate?: Validator): T | Promise<T> {
    assertWithin(
      this.frame.budgets.filter(({ strict }) => strict),
      this.session.journal.history,
    );
    return this.conform(outputs, validate, (problems) => this.failure(`The outputs are not valid: ${problems}.`));
  }

  /** `conform`, for a value that is judged outside any task's attempt. */
  conform<T>(...args: Parameters<typeof conform>): T | Promise<T> {
    const { host } = this.session;
    return host?.conform ? host.conform(this.frame, ...args) : conform<T>(...args);
  }

  /** The error for a jump to `fail`. */
  failure(message: string): StepError {
    return new StepError({ name: "WorkflowFailed", message, reason: "verification_failed", permanent: true });
  }

  /** The scope of the steps inside this group: `release/confirm`. */
  inside(): Scope {
    const beganAt = Math.max(this.frame.since, this.position.beganAt ?? 0);
    return this.#at({ prefix: `${this.frame.path}/`, beganAt });
  }

  /** The scope of one round of this loop: `fix[0]/verify`. */
  round(index: number): Scope {
    return this.#at({ prefix: `${this.frame.path}[${index}]/` });
  }

  /** The scope of one item of this fan-out: `review[2]`. */
  item(key: string): Scope {
    return this.#at({ suffix: `[${spellKey(this.session.environment.secrets.redact(key))}]` });
  }

  pathOf(id: string): string {
    return (this.position.prefix ?? "") + id + (this.position.suffix ?? "");
  }

  #at(position: Position): Scope {
    return new Scope(this.session, this.frame, Object.assign({}, this.position, { suffix: "" }, position));
  }
}
