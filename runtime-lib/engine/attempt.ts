import { StepError, verificationError } from "../errors.js";
import type { Usage } from "../journal/records.js";
import type { Family } from "../processes/kill.js";
import type { ProcessId } from "../processes/table.js";
import { text } from "../values.js";
import type { Attempt, Product } from "./action.js";
import type { Step } from "./step.js";

/** The step's latest attempt, as its task and its checks see it. */
export class OpenAttempt<T> implements Attempt {
  constructor(
    private readonly step: Step<T>,
    readonly signal: AbortSignal,
  ) {}

  get timeoutMs() {
    return this.step.options.timeoutMs;
  }

  get environment() {
    return this.step.session.environment;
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
    journal.append({ type: "spend", path: this.step.path, ...usage });
    journal.flush();
  }

  ask: Attempt["ask"] = (question, rule) =>
    this.step.session.answers.obtain({ path: this.step.path, ...question }, rule, this.signal);

  log(output: string): void {
    this.step.session.progress.detail(this.step, output);
  }

  /** Runs all of the step's checks, so that one attempt learns of every miss. */
  async verified(product: Product<T>): Promise<T> {
    const { action, options, session } = this.step;
    if (!options.verify) return product.value;
    session.journal.sync(); // A check may be a command.
    const subject = {
      text: product.text ?? text(product.value),
      place: "place" in action ? action.place : undefined,
      attempt: this,
    };
    const misses: string[] = [];
    for (const check of options.verify(product.value)) {
      const miss = await check(subject);
      if (miss !== undefined) misses.push(`- ${miss}`);
    }
    if (misses.length === 0) return product.value;
    const { failure } = verificationError(`Verification failed:\n${misses.join("\n")}`);
    throw new StepError(failure, { output: product.value, missedCheck: true });
  }
}
