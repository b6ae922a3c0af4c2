import type { Question } from "../api.js";
import { Refusal, Waiting } from "../errors.js";
import type { History } from "../journal/history.js";
import type { Journal } from "../journal/journal.js";
import { didYouMean } from "../nearest.js";
import { itemsOf, patternOf } from "../paths.js";
import type { Progress } from "../progress/progress.js";
import type { Secrets } from "../secrets.js";
import { conform } from "../validator.js";
import { equal, field, text } from "../values.js";
import type { AnswerRule, Meta } from "../workflow.js";
import type { Attempt } from "./action.js";
import { hasNoResult } from "./recovery.js";

/** Puts a question to the person at the terminal until `accept` takes the answer. Gives nothing if they leave. */
export type Asker = (
  question: Question & { fallback?: string },
  accept: (answer: string) => unknown,
  signal: AbortSignal,
) => Promise<unknown>;

/** Gives the answer in the form that the gate promises, or refuses it. */
function acceptAnswer(path: string, answer: unknown, { choices, validate }: AnswerRule): unknown {
  const refuse = (problems: string) => new Refusal(`The answer for ${path} is not valid: ${problems}.`);
  if (validate) return conform(typeof answer === "string" ? readAsJson(answer, validate) : answer, validate, refuse);
  if (choices && !choices.includes(text(answer))) throw refuse(`"${text(answer)}" is not one of ${choices.join(", ")}`);
  return text(answer);
}

function readAsJson(answer: string, validate: (value: unknown) => boolean): unknown {
  try {
    const parsed: unknown = JSON.parse(answer);
    return !validate(parsed) && validate(answer) ? answer : parsed;
  } catch {
    return answer;
  }
}

/** Refuses, before anything is written, an answer that could never be used. */
export function vetAnswers(
  given: ReadonlyMap<string, unknown>,
  { gates = [] }: Meta,
  run: { history: History; unpack(packed: unknown): unknown; rerun: ReadonlySet<string> },
): void {
  const { history } = run;
  for (const [path, answer] of given) {
    const gate = gates.find((candidate) => candidate.path === patternOf(path));
    const past = history.steps.get(path);
    // A decision about an interrupted step. Given twice, as by a CI job that is run again, it does no harm.
    if (!gate && past && (hasNoResult(past) || history.opens.length > 1)) continue;
    if (
      !gate ||
      !itemsOf(path).every(({ group, key }) => mayHaveItem(run.unpack(history.steps.get(group)?.start.inputs), key))
    ) {
      const known = history.waiting.size > 0 ? [...history.waiting.keys()] : gates.map((other) => other.path);
      const hint = didYouMean(path, known) || (known.length > 0 ? ` There are: ${known.slice(0, 20).join(", ")}.` : "");
      throw new Refusal(`${path} names no gate.${hint}`);
    }
    const accepted = acceptAnswer(path, answer, {
      ...gate,
      choices: gate.choices ?? history.waiting.get(path)?.choices,
    });
    if (past?.finish?.status !== "success" || run.rerun.has(path)) continue;
    const earlier: unknown = field(run.unpack(past.finish.outputs), "answer");
    if (!equal(earlier, accepted)) {
      throw new Refusal(`${path} is already answered with "${text(earlier)}". Add --rerun ${path} to change that.`);
    }
  }
}

/** `inputs` are those of a fan-out that has started; for any other group, nothing is known. */
function mayHaveItem(inputs: unknown, key: string): boolean {
  const [count, keys]: unknown[] = [field(inputs, "$count"), field(inputs, "$keys")];
  if (Array.isArray(keys)) return keys.includes(key);
  return typeof count === "number" ? /^(0|[1-9]\d*)$/.test(key) && Number(key) < count : key !== "";
}

/** Where the answers to gates come from: the command line, earlier command lines, or the terminal. */
export class Answers {
  private readonly unused: Map<string, unknown>;
  /** Given to an earlier process that never came to the gate. */
  private readonly carried = new Map<string, unknown>();

  constructor(
    given: ReadonlyMap<string, unknown>,
    private readonly journal: Journal,
    private readonly secrets: Secrets,
    private readonly progress: Progress,
    private readonly asker: Asker | undefined,
  ) {
    this.unused = new Map(given);
    const { opens, steps } = journal.history;
    for (const { answers, line } of opens) {
      for (const [path, answer] of Object.entries(journal.unpack(answers) ?? {})) {
        const finish = steps.get(path)?.finish;
        if (!finish || finish.line < line) this.carried.set(path, answer);
      }
    }
  }

  get unusedPaths(): string[] {
    return [...this.unused.keys()].filter((path) => !this.journal.history.steps.has(path));
  }

  async obtain(question: Question, rule: Parameters<Attempt["ask"]>[1], signal: AbortSignal): Promise<unknown> {
    const { path } = question;
    const accept = (answer: unknown) => acceptAnswer(path, answer, rule);
    if (this.unused.has(path)) return accept(this.take(path));
    const carried = this.carried.get(path);
    this.carried.delete(path);
    if (carried !== undefined && (!rule.choices || rule.choices.includes(text(carried)))) return accept(carried);
    const { fallback, required } = rule;
    if (!this.asker && fallback !== undefined && !required) return accept(fallback);
    return this.askOrWait(question, accept, signal, fallback === undefined ? undefined : text(fallback));
  }

  /** Finds out what to do about an interrupted step. A decision is used once, and never carried over. */
  async decide(path: string, signal: AbortSignal): Promise<unknown> {
    if (this.unused.has(path)) return this.take(path);
    const prompt = `${path} was interrupted, and may or may not have had its effect. Answer retry, fail, or its result as JSON.`;
    const accept = (answer: string) => {
      if (/^(retry$|fail$|[[{"\d])/.test(answer)) return answer;
      throw new Refusal("Type retry, fail, or the result as JSON.");
    };
    return this.askOrWait({ path, prompt }, accept, signal);
  }

  private take(path: string): unknown {
    const answer = this.unused.get(path);
    this.unused.delete(path);
    this.carried.delete(path);
    return answer;
  }

  private async askOrWait(
    { path, prompt, choices }: Question,
    accept: (answer: string) => unknown,
    signal: AbortSignal,
    fallback?: string,
  ): Promise<unknown> {
    const { asker, journal, secrets } = this;
    const shown = { path, prompt: secrets.redact(prompt), choices: choices?.map(secrets.redact) };
    if (asker) {
      journal.sync(); // A person may take days.
      const answer = await this.progress.suspended(() => asker({ ...shown, fallback }, accept, signal));
      signal.throwIfAborted();
      if (answer !== undefined) return answer;
    }
    journal.append({ type: "wait", ...shown });
    throw new Waiting();
  }
}
