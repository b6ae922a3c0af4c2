/**
 * Hands results to the flow's code in the order of the journal, one in each turn of the event loop.
 * Ids are taken when calls are made, so concurrent branches get the same ids on a resume only if they wake in the
 * same order.
 */
export class Turnstile {
  private readonly queue: { line: number; pass(): Promise<void> }[] = [];
  private isTurning = false;

  /** Calls `pass` after that of every result with an earlier line. It must not reject. */
  async enqueue(line: number, pass: () => Promise<void>): Promise<void> {
    this.queue.splice(this.queue.findLastIndex((other) => other.line <= line) + 1, 0, { line, pass });
    if (this.isTurning) return;
    this.isTurning = true;
    while (this.queue.length > 0) {
      // The code that the last result woke first makes its calls, whose results may be due before those that wait.
      await new Promise(setImmediate);
      await this.queue.shift()?.pass();
    }
    this.isTurning = false;
  }
}
