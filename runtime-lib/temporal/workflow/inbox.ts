import type { Question } from "../../api.js";
import { gateAt, vetAnswers } from "../../engine/answer-rules.js";
import { inputsOfRun } from "../../engine/inputs.js";
import { Refusal } from "../../errors.js";
import type { Recorded } from "../../journal/history.js";
import { equal, isRecord, text } from "../../values.js";
import type { Meta } from "../../workflow.js";
import type { Request } from "../protocol.js";
import { escaped, ReferencedSecrets } from "../references.js";

/** Flags that only a new session can honour. */
const FOR_A_SESSION = ["budget", "reuseFrom", "rerun", "keep", "skip", "only"] as const;

export interface InboxState {
  given: [path: string, answer: unknown][];
  unrecorded: string[];
  isIdle: boolean;
  next?: Request;
}

/** Takes requests at any time. A session that is under way gets their answers, and a waiting run begins one. */
export class Inbox {
  /** Answers that no step has taken yet. */
  readonly given: Map<string, unknown>;
  /** Those of them that came after the session had begun. */
  private readonly unrecorded: Set<string>;
  private isIdle: boolean;
  private next: Request | undefined;

  constructor(
    private readonly meta: Meta,
    private readonly id: string,
    private readonly run: Recorded,
    { given, unrecorded, isIdle, next }: InboxState = { given: [], unrecorded: [], isIdle: true },
  ) {
    this.given = new Map(given);
    this.unrecorded = new Set(unrecorded);
    this.isIdle = isIdle;
    this.next = next;
  }

  get state(): InboxState {
    return { given: [...this.given], unrecorded: [...this.unrecorded], isIdle: this.isIdle, next: this.next };
  }

  /** Nothing runs, and nothing is about to. */
  get isWaiting(): boolean {
    return this.isIdle && !this.next;
  }

  /** Throws a `Refusal` for a request that cannot be met. Changes nothing. */
  vet(raw: Request): void {
    if (!isRecord(raw) || !isRecord(raw.answers ?? {}))
      throw new Refusal('Answers are an object by path, such as {"approve": "yes"}.');
    const request = escaped(raw) as Request;
    const { history } = this.run;
    const flag = FOR_A_SESSION.find((name) => request[name] !== undefined);
    if (flag && !this.isWaiting)
      throw new Refusal(`The run ${this.id} is under way, so it cannot take --${flag.replace("From", "-from")} now.`);
    if (history.header) inputsOfRun(this.meta, this.id, this.run, request.inputs, request);
    vetAnswers(this.meta, request, this.run, new ReferencedSecrets());
    for (const [path, answer] of Object.entries(request.answers ?? {})) {
      const earlier = this.given.get(path) ?? answer;
      if (!equal(earlier, answer)) throw new Refusal(`${path} is already answered with "${text(earlier)}".`);
      // A step that is running looks like an interrupted one, and must not be given leave to repeat in advance.
      if (!this.isWaiting && !gateAt(this.meta, path) && !history.waiting.some((question) => question.path === path))
        throw new Refusal(`The step ${path} is running, and asks nothing.`);
    }
  }

  receive({ answers = {}, ...request }: Request): void {
    for (const [path, answer] of Object.entries(escaped(answers) as object)) {
      this.given.set(path, answer);
      this.unrecorded.add(path);
    }
    if (this.isWaiting) this.next = request;
  }

  /** Gives the request for the next session, with all answers so far. */
  begin(): Request {
    const request = { ...this.next, answers: Object.fromEntries(this.given) };
    [this.isIdle, this.next] = [false, undefined];
    this.unrecorded.clear();
    return request;
  }

  /** A step has come to wait, while others may run on. */
  expect(questions: Question[]): void {
    this.run.history.waiting.push(...questions);
  }

  take(path: string): unknown {
    const answer = this.given.get(path);
    this.given.delete(path);
    return answer;
  }

  /** A session has ended. An answer that came too late for it begins the next, with the same flags. */
  rest(again: Request): void {
    for (const path of this.given.keys()) if (!this.unrecorded.has(path)) this.given.delete(path);
    this.isIdle = true;
    if (this.run.history.waiting.some(({ path }) => this.given.has(path))) this.next = again;
  }
}
