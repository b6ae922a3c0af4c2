import type { Question } from "../api.js";
import { Waiting } from "../errors.js";
import type { RunJournal } from "../journal/journal.js";
import type { Progress } from "../progress/progress.js";
import type { Secrets } from "../secrets.js";
import { acceptDecision, type Decision } from "./answer-rules.js";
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
    readonly asker: Asker | undefined,
  ) {}

  has(path: string): boolean {
    return this.given.has(path);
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

  take(path: string): unknown {
    const answer = this.given.get(path);
    this.given.delete(path);
    return answer;
  }

  /** Redacts the prompt. All else must be fit to show. */
  async askOrWait<T>(
    question: Question,
    accept: (answer: string) => T,
    signal: AbortSignal,
    guidance?: Guidance,
  ): Promise<T> {
    const { asker, journal, secrets } = this;
    const shown = { ...question, prompt: secrets.redact(question.prompt) };
    if (asker) {
      journal.sync(); // A person may take days.
      const answer = await this.progress.suspended(() => asker({ ...shown, ...guidance }, accept, signal));
      signal.throwIfAborted();
      if (answer !== undefined) return answer;
    }
    throw new Waiting([shown]);
  }
}
