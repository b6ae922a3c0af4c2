import type { Scope } from "../engine/scope.js";
import { Halt, Waiting } from "../errors.js";
import { enclosingPaths } from "../paths.js";
import { FlowError } from "./failures.js";
import type { Lane, Lanes } from "./lanes.js";
import { Turnstile } from "./turnstile.js";

/** What becomes of a call: what its promise does. One that has no ending stays pending, which no `catch` can see. */
type Ending<T> = { value: T } | { error: FlowError } | undefined;

/** The calls of one body that are under way, and what has gone wrong with any. */
export class Traffic {
  /** The first, which fails the flow whatever its code does about it. */
  failure: FlowError | undefined;
  private halt: Halt | undefined;
  private readonly waiting = new Waiting([]);
  private readonly turnstile = new Turnstile();
  private underWay = 0;
  private hasBodyEnded = false;
  private isOver = false;
  private onQuiet = () => {};

  constructor(
    private readonly scope: Scope,
    private readonly lanes: Lanes,
  ) {}

  /** Starts `work`, whose last step has the id `lastId`, once there is room in its lane. */
  send<T>(lastId: string, lane: Lane | undefined, work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.isOver) return;
      this.underWay++;
      const recordedAt = this.resultLine(lastId);
      // A result from the journal must not wait behind real work.
      const ending = this.attempt(recordedAt ? undefined : lane, work);
      const deliver = async () => {
        const end = await ending;
        if (end && "value" in end) resolve(end.value);
        else if (end) reject(end.error);
        this.underWay--;
        this.look();
      };
      if (recordedAt) this.turnstile.enqueue(recordedAt, deliver);
      else ending.then(() => this.turnstile.enqueue(this.scope.session.journal.history.lines, deliver));
    });
  }

  fail(error: unknown): FlowError {
    const failure = FlowError.from(error);
    this.failure ??= failure;
    return failure;
  }

  /** Nothing more is to be expected of the flow's code. */
  endBody(): void {
    this.hasBodyEnded = true;
    this.look();
  }

  /** Waits until no call is under way and the body has ended or cannot go on. Throws what it was that stopped it. */
  async settled(): Promise<void> {
    const { signal } = this.scope.frame;
    const stop = () => this.stop(signal.reason);
    signal.addEventListener("abort", stop);
    if (signal.aborted) stop();
    await new Promise<void>((resolve) => (this.onQuiet = resolve));
    signal.removeEventListener("abort", stop);
    const obstacle = this.halt ?? this.failure ?? (this.waiting.questions.length > 0 && this.waiting);
    if (obstacle) throw obstacle;
  }

  private async attempt<T>(lane: Lane | undefined, work: () => Promise<T>): Promise<Ending<T>> {
    const leave = lane && (await this.lanes.enter(lane));
    try {
      if (this.halt || (this.failure && this.hasBodyEnded)) return undefined;
      return { value: await work() };
    } catch (error) {
      if (!(error instanceof Halt)) return { error: this.fail(error) };
      this.stop(error);
      return undefined;
    } finally {
      // If a failure ends the body, as under `Promise.all`, the next in the lane must find that out before it starts.
      if (leave && this.failure) this.turnstile.enqueue(Number.POSITIVE_INFINITY, async () => leave());
      else leave?.();
    }
  }

  private stop(halt: Halt): void {
    if (halt instanceof Waiting) this.waiting.questions.push(...halt.questions);
    else this.halt ??= halt;
    this.look();
  }

  /** Looks in the next turn of the event loop, when the code that was just woken has made its calls. */
  private look(): void {
    const isQuiet = () => this.underWay === 0 && (this.hasBodyEnded || this.halt || this.waiting.questions.length > 0);
    if (!isQuiet()) return;
    setImmediate(() => {
      if (!isQuiet()) return;
      this.isOver = true;
      this.onQuiet();
    });
  }

  /** Where the journal has the step's result, if it has one that stands. */
  private resultLine(id: string): number | undefined {
    const { history } = this.scope.session.journal;
    const path = this.scope.pathOf(id);
    const finish = history.steps.get(path)?.finish;
    return finish?.status === "success" && !history.isOrderedAgain(enclosingPaths(path), finish.line)
      ? finish.line
      : undefined;
  }
}
