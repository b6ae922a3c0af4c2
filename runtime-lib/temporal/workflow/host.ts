import { ActivityFailure, type ActivityOptions, CancellationScope, isCancellation } from "@temporalio/workflow";
import type { Action, Attempt, Check, Hook, Probe, StepOptions, Task } from "../../engine/action.js";
import type { Frame } from "../../engine/frame.js";
import type { Work as Described, Host } from "../../engine/host.js";
import type { Outcome } from "../../engine/outcome.js";
import { recoveryOf } from "../../engine/recovery.js";
import { Died, type TaskStep } from "../../engine/run-task.js";
import type { Step } from "../../engine/step.js";
import { messageOf, Refusal, StepError, Waiting } from "../../errors.js";
import { NUMBER, OPEN } from "../../journal/payloads.js";
import { conform } from "../../validator.js";
import { text } from "../../values.js";
import { checkErrand, commandErrand, conformErrand } from "../errands.js";
import type { MemoryJournal } from "../memory-journal.js";
import type { Activities, CallOf, Checks, Facts, News, Opening, Verdict } from "../protocol.js";
import { argumentsOf, nameOf, recipeOf } from "../recipes.js";
import { callActivity, causeOf } from "./activities.js";
import { Files } from "./files.js";
import type { Inbox } from "./inbox.js";
import { orderOf, settingOf, type Work } from "./orders.js";
import type { Pacer } from "./pacer.js";

/** A step that takes its worker down each time must not go through the whole fleet. */
const MOST_LOSSES = 5;

export interface Surroundings {
  facts: Facts;
  opening: Opening;
  journal: MemoryJournal;
  inbox: Inbox;
  pacer: Pacer;
  hear(news: News): void;
}

/** Keeps the engine in the workflow, and makes an activity of each attempt that needs the world. */
export class TemporalHost implements Host {
  readonly artifacts: string;
  readonly files: Files;
  private readonly roaming: Set<string>;
  /** The `verify` of each attempt that is under way. */
  private readonly verifiers = new Map<string, (result: never) => Check[]>();
  private readonly losses = new Map<string, number>();

  constructor(private readonly around: Surroundings) {
    const { terms } = around.opening;
    this.artifacts = around.opening.artifacts;
    this.roaming = new Set(around.facts.roaming);
    this.files = new Files(
      (name) => this.inWorkspace("readFile", { terms, name }),
      (files) => this.inWorkspace("writeFiles", { files }),
    );
  }

  read = (_path: string, name: string): string => this.files.read(name);

  write = (file: string, text: string): void => this.files.write(file, text);

  timeSpent<T>({ past }: Step<T>): number {
    return Date.now() - Math.max(past?.start.at ?? 0, this.around.opening.terms.startedAt);
  }

  async schedule<T>(
    signal: AbortSignal,
    describe: () => Action<T>,
    run: (describe: () => Action<T>) => Promise<Outcome<T>>,
  ): Promise<Outcome<T>> {
    const { pacer, inbox } = this.around;
    await pacer.breathe();
    const action = await this.files.supply(describe);
    const start = () =>
      run(() => {
        if (action instanceof Error) throw action;
        return action;
      });
    if ("enter" in action) return start();
    try {
      return await pacer.task(signal, start);
    } catch (error) {
      if (error instanceof Waiting) inbox.expect(error.questions);
      throw error;
    }
  }

  /** What the engine would run by itself, in the sandbox, becomes errands. */
  adapt<T>(_path: string, { action, options }: Described<T>): Described<T> {
    const { doneIf, before, after, verify } = options;
    const command =
      (made: Probe | Hook): Probe =>
      (attempt, place) =>
        this.errand(attempt, commandErrand(made, place));
    const hook =
      (made: Hook): Hook =>
      async (attempt, place) => {
        await command(made)(attempt, place);
      };
    const check =
      (made: Check): Check =>
      ({ attempt, ...subject }) =>
        this.errand(attempt, checkErrand(made, subject));
    const errands: StepOptions<T> = { doneIf: doneIf && (() => command(doneIf())) };
    // An activity runs the hooks and checks of its own task.
    if (!needsWorker(action)) {
      errands.before = before && (() => hook(before()));
      errands.after = after && (() => hook(after()));
      errands.verify = verify && ((result) => verify(result).map(check));
    }
    return { action, options: { ...options, ...errands } };
  }

  attempt<T>(step: TaskStep<T>): Promise<T> | undefined {
    if (!needsWorker(step.action)) return undefined;
    const { prefix = "", suffix = "" } = step.scope.position;
    const id = step.path.slice(prefix.length, step.path.length - suffix.length);
    const { path, action, options, budgets, counted } = step;
    const isGuarded = recoveryOf(step) === "manual" || options.doneIf !== undefined;
    return this.dispatch(
      { path, action, options, budgets, counted, isGuarded },
      step.frame.signal,
      this.roaming.has(id) ? undefined : this.around.opening.workspaceQueue,
    );
  }

  /** Where the verdict depends on what a reference stands for, an activity gives it. */
  async conform<T>(frame: Frame, ...[value, validate, reject]: Parameters<typeof conform>): Promise<T> {
    const name = validate && nameOf(validate);
    const telling = name && this.around.facts.textValidators.includes(name) ? OPEN : NUMBER;
    if (!name || !text(value).includes(telling)) return conform(value, validate, reject);
    try {
      return (await this.errand(frame, conformErrand(value, validate))) as T;
    } catch (error) {
      const isMisfit = error instanceof StepError && error.failure.reason === "verification_failed";
      throw isMisfit ? reject(error.failure.message) : error;
    }
  }

  /** For an activity that has a result to verify: only the program can work out the checks. */
  checksFor(path: string, result: unknown): Checks {
    const verify = this.verifiers.get(path);
    if (!verify) throw new Error(`No attempt of ${path} is under way.`);
    try {
      const [checks, files] = this.files.aside(() => recipeOf(verify(result as never)));
      return { checks, files };
    } catch (error) {
      return error instanceof Refusal ? { refusal: error.message } : { failure: StepError.from(error).failure };
    }
  }

  /** An errand that is cut off is run again, as by a resume. */
  private async errand<T>({ path, signal }: Pick<Attempt, "path" | "signal">, action: Task<T>): Promise<T> {
    const { pacer, opening } = this.around;
    for (;;) {
      try {
        return await pacer.errand(
          this.dispatch({ path, action, options: {}, budgets: [], counted: false }, signal, opening.workspaceQueue),
        );
      } catch (error) {
        if (!(error instanceof Died)) throw error;
      }
    }
  }

  private async dispatch<T>(work: Work<T>, signal: AbortSignal, taskQueue: string | undefined): Promise<T> {
    const { path, action, options } = work;
    if (options.verify) this.verifiers.set(path, options.verify);
    const verdict = await this.verdictOn(work, signal, taskQueue).finally(() => this.verifiers.delete(path));
    // The `done_if` that runs between two lost attempts has a count of its own.
    const counted = `${action.kind} ${path}`;
    const losses = (this.losses.get(counted) ?? 0) + 1;
    this.losses.delete(counted);
    if ("failure" in verdict) throw new StepError(verdict.failure, verdict.hints);
    if ("waiting" in verdict) throw new Waiting(verdict.waiting);
    if (!("interruption" in verdict)) return verdict.value as T;

    signal.throwIfAborted();
    if (losses === MOST_LOSSES) {
      const message = `The step has lost its worker ${losses} times in a row: ${verdict.interruption}`;
      const doubt = action.effect !== "none" && { in_doubt: true as const };
      throw new StepError({ name: "WorkerError", message, reason: "lease_expired", permanent: true, ...doubt });
    }
    this.losses.set(counted, losses);
    this.around.hear({ records: [], lines: [`! ${path} was interrupted: ${verdict.interruption}`] });
    throw new Died();
  }

  private async verdictOn<T>(work: Work<T>, signal: AbortSignal, taskQueue: string | undefined): Promise<Verdict> {
    const { opening, journal, inbox, hear } = this.around;
    const { path, action } = work;
    const { terms } = opening;
    const answers = action.kind === "gate" ? { given: inbox.take(path), kept: journal.history.answers.get(path) } : {};
    const order = { ...orderOf(work, journal.history), ...answers, terms };
    await this.files.flush();
    signal.throwIfAborted();

    const scope = new CancellationScope();
    const cancel = () => scope.cancel();
    signal.addEventListener("abort", cancel);
    try {
      // Whether there is another attempt is for the engine to say.
      const reply = await scope.run(() =>
        this.call("attempt", order, { taskQueue, summary: path, retry: { maximumAttempts: 1 } }),
      );
      hear(reply);
      return reply;
    } catch (error) {
      if (!(error instanceof ActivityFailure) && !signal.aborted) throw error;
      if (action.effect !== "none" && !isCancellation(error)) {
        const line = journal.history.steps.get(path)?.start.line ?? 0;
        journal.appendAll(
          (await this.orRefuse(this.call("salvage", { mark: terms.mark, line }, { taskQueue }))).records,
        );
      }
      return { interruption: messageOf(causeOf(error)) };
    } finally {
      signal.removeEventListener("abort", cancel);
    }
  }

  private inWorkspace<Name extends keyof Activities>(name: Name, call: CallOf<Name>) {
    const { pacer, opening } = this.around;
    return pacer.errand(this.orRefuse(this.call(name, call, { taskQueue: opening.workspaceQueue })));
  }

  private call<Name extends keyof Activities>(name: Name, call: CallOf<Name>, options: ActivityOptions) {
    const { build, heartbeatMs } = this.around.opening;
    return callActivity(build, name, call, { heartbeatTimeout: heartbeatMs, ...options });
  }

  /** A chore that fails is no step's failure. */
  private orRefuse<T>(chore: Promise<T>): Promise<T> {
    return chore.catch((error: unknown) => {
      throw new Refusal(messageOf(causeOf(error)));
    });
  }
}

/** Steering and asking need nothing outside the workflow. A task that has no recipe only stands for an error. */
function needsWorker<T>(action: Action<T>): boolean {
  if ("enter" in action || !argumentsOf(action)) return false;
  return action.kind === "gate" ? Boolean(settingOf(action, "saveTo")) : !["branch", "fail"].includes(action.kind);
}
