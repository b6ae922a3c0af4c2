import type { Question } from "../api.js";
import { Refusal, Waiting } from "../errors.js";
import type { Journal } from "../journal/journal.js";
import type { Progress } from "../progress/progress.js";
import type { Secrets } from "../secrets.js";
import type { Validator } from "../validator.js";
import { text } from "../values.js";
import type { Attempt } from "./action.js";
import { acceptAnswer, acceptDecision, type Decision } from "./answer-rules.js";

/** Puts a question to the person at the terminal until `accept` takes the answer. Gives nothing if they leave. */
export type Asker = <T>(
  question: Question & { fallback?: string },
  accept: (answer: string) => T,
  signal: AbortSignal,
) => Promise<T | undefined>;

/** Where answers come from: the command line, earlier command lines, or the terminal. Each is used once. */
export class Answers {
  constructor(
    private readonly given: Map<string, unknown>,
    private readonly journal: Journal,
    private readonly secrets: Secrets,
    private readonly progress: Progress,
    private readonly asker: Asker | undefined,
  ) {}

  has(path: string): boolean {
    return this.given.has(path);
  }

  async obtain(question: Question, rule: Parameters<Attempt["ask"]>[1], signal: AbortSignal): Promise<unknown> {
    const { path } = question;
    const { journal } = this;
    const accept = (answer: unknown) => acceptAnswer(path, answer, rule);
    if (this.has(path)) return accept(this.take(path));
    try {
      if (journal.history.answers.has(path)) return accept(journal.unpack(journal.history.answers.get(path)));
    } catch (error) {
      // It was given before the gate's choices were known, or before an edit.
      if (!(error instanceof Refusal)) throw error;
    }
    const { fallback, required } = rule;
    if (!this.asker && fallback !== undefined && !required) return accept(fallback);
    return this.askOrWait(question, accept, signal, fallback === undefined ? undefined : text(fallback));
  }

  /** Finds out what to do about an interrupted step. Unlike an answer, a decision never outlasts this process. */
  async decide(path: string, validate: Validator | undefined, signal: AbortSignal): Promise<Decision> {
    const accept = (answer: unknown) => acceptDecision(path, answer, validate);
    if (this.has(path)) return accept(this.take(path));
    const prompt = `${path} was interrupted, and may or may not have had its effect. Answer retry, fail, or its result as JSON.`;
    return this.askOrWait({ path, prompt }, accept, signal);
  }

  private take(path: string): unknown {
    const answer = this.given.get(path);
    this.given.delete(path);
    return answer;
  }

  private async askOrWait<T>(
    { path, prompt, choices }: Question,
    accept: (answer: string) => T,
    signal: AbortSignal,
    fallback?: string,
  ): Promise<T> {
    const { asker, journal, secrets } = this;
    const shown = { path, prompt: secrets.redact(prompt), choices: choices?.map(secrets.redact) };
    if (asker) {
      journal.sync(); // A person may take days.
      const offered = { ...shown, fallback: fallback && secrets.redact(fallback) };
      const acceptShown = (answer: string) =>
        accept(
          answer === offered.fallback ? text(fallback) : (choices?.[shown.choices?.indexOf(answer) ?? -1] ?? answer),
        );
      const answer = await this.progress.suspended(() => asker(offered, acceptShown, signal));
      signal.throwIfAborted();
      if (answer !== undefined) return answer;
    }
    throw new Waiting([shown]);
  }
}
