import type { Question } from "../api.js";
import { Refusal, Waiting } from "../errors.js";
import type { RunJournal } from "../journal/journal.js";
import type { Progress } from "../progress/progress.js";
import type { Secrets } from "../secrets.js";
import { text } from "../values.js";
import type { Attempt } from "./action.js";
import { acceptDecision, type Decision } from "./answer-rules.js";
import { acceptAnswer, requiredFields } from "./gate-answers.js";
import type { TaskStep } from "./run-task.js";

/** What only a terminal shows of a question. */
interface Guidance {
  fallback?: string;
  /** For a form: what its answer has to hold. */
  fields?: string[];
}

/** Puts a question to the person at the terminal until `accept` takes the answer. Gives nothing if they leave. */
export type Asker = <T>(
  question: Question & Guidance,
  accept: (answer: string) => T,
  signal: AbortSignal,
) => Promise<T | undefined>;

/** Where answers come from: the command line, earlier command lines, or the terminal. Each is used once. */
export class Answers {
  constructor(
    private readonly given: Map<string, unknown>,
    private readonly journal: RunJournal,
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
    return this.askOrWait(question, accept, signal, {
      fallback: fallback === undefined ? undefined : text(fallback),
      fields: rule.validate && requiredFields(rule.validate),
    });
  }

  /** Finds out what to do about an interrupted step. Unlike an answer, a decision never outlasts this process. */
  async decide<T>({ path, action, frame }: TaskStep<T>, doubt = ""): Promise<Decision> {
    const accept = (answer: unknown) => acceptDecision(path, answer, action.validate);
    if (this.has(path)) return accept(this.take(path));
    const prompt = `This step was interrupted, and may or may not have had its effect. ${doubt}`.trim();
    return this.askOrWait(
      { path, prompt: `${prompt}\nAnswer retry, fail, or its result as JSON.` },
      accept,
      frame.signal,
    );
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
    { fallback, fields }: Guidance = {},
  ): Promise<T> {
    const { asker, journal, secrets } = this;
    const shown = { path, prompt: secrets.redact(prompt), choices: choices?.map(secrets.redact) };
    if (asker) {
      journal.sync(); // A person may take days.
      const offered = { ...shown, fields, fallback: fallback && secrets.redact(fallback) };
      // What was shown in a secret's place stands for it.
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
