import { assertNoMisses } from "../errors.js";
import type { Usage } from "../journal/records.js";
import type { Family } from "../processes/kill.js";
import type { ProcessId } from "../processes/table.js";
import type { Attempt, Product, RunView } from "./action.js";
import { assertWithin } from "./budget.js";
import { runChecks } from "./checks.js";
import type { Deadline } from "./deadline.js";
import { obtainAnswer } from "./gate-answers.js";
import { runAfter, runBefore } from "./hooks.js";
import type { Step } from "./step.js";

/** The step's latest attempt, as its task and its checks see it. */
export class OpenAttempt<T> implements Attempt {
  constructor(
    private readonly step: Step<T>,
    private readonly deadline: Deadline,
  ) {}

  get signal() {
    return this.deadline.signal;
  }

  get path() {
    return this.step.path;
  }

  get number() {
    return this.step.past?.start.attempt ?? 1;
  }

  get run(): RunView {
    const { id, journal, artifacts } = this.step.session;
    return {
      id,
      artifacts,
      folder: journal.folder,
      history: journal.history,
      unpack: (packed) => journal.unpack(packed),
    };
  }

  get timeoutMs() {
    return this.step.options.timeoutMs;
  }

  get environment() {
    return this.step.session.environment;
  }

  get isSimulated() {
    return Boolean(this.step.session.host?.simulates);
  }

  get family(): Family {
    const { past, session } = this.step;
    return { mark: session.mark, attempt: past?.start.line, leaders: past?.processes ?? [] };
  }

  get feedback() {
    const { error, outputs } = this.step.past?.retried ?? {};
    return error && { message: error.message, reason: error.reason, output: this.step.session.journal.unpack(outputs) };
  }

  adopt(leader: ProcessId): void {
    const { journal } = this.step.session;
    journal.append({ type: "process", path: this.step.path, ...leader });
    journal.flush();
  }

  charge(usage: Usage): void {
    const { journal } = this.step.session;
    journal.append({ type: "spend", path: this.step.path, at: Date.now(), ...usage });
    journal.flush();
  }

  ask: Attempt["ask"] = (question, rule) =>
    obtainAnswer(this.step.session, { path: this.step.path, ...question }, rule, this.signal);

  log(output: string): void {
    this.step.session.progress.detail(this.step, output);
  }

  notice(text: string): void {
    this.step.session.progress.notice(`${this.path} ${text}`, this.step);
  }

  show: Attempt["show"] = (activity) => this.step.session.progress.activity(this.step, activity);

  remember(key: string, value: unknown, survives: "kill" | "power cut" = "power cut"): void {
    const { journal } = this.step.session;
    journal.append({ type: "note", path: this.path, key, value: journal.pack(value) });
    if (survives === "kill") journal.flush();
    else journal.sync();
    this.step.announce();
  }

  recall<Value>(key: string): Value | undefined {
    return this.step.session.journal.unpack(this.step.past?.notes?.get(key)) as Value | undefined;
  }

  assertBudget() {
    const { budgets, session } = this.step;
    assertWithin(budgets, session.journal.history);
    return budgets;
  }

  untimed<Value>(wait: () => Promise<Value>): Promise<Value> {
    return this.deadline.untimed?.(wait) ?? wait();
  }

  async missesOf(product: Product<unknown>): Promise<string[]> {
    return this.step.options.verify ? runChecks(this.step, product, this, this.#place) : [];
  }

  /** Does the work between the step's hooks, and gives its result if that passes the checks. */
  async around(work: () => Product<T> | Promise<Product<T>>): Promise<T> {
    const { before, verify } = this.step.options;
    if (before) await runBefore(this.step, this, this.#place);
    const product = await work();
    if (verify && !product.isVerified) assertNoMisses(await this.missesOf(product), product.value);
    if (!product.isAccepted) await this.accept();
    return product.value;
  }

  async accept(): Promise<void> {
    const { after, budget } = this.step.options;
    if (after) await runAfter(this.step, this, this.#place);
    if (budget?.strict) assertWithin([{ ...budget, path: this.path }], this.step.session.journal.history);
  }

  get #place() {
    return "place" in this.step.action ? this.step.action.place : undefined;
  }
}
