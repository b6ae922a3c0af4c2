/** How many calls of each kind run at once, in a flow and its children together. */
const WIDTHS = { run: 1, llm: 4, agent: 4 };

export type Lane = keyof typeof WIDTHS;

export class Lanes {
  private readonly free = { ...WIDTHS };
  private readonly queues: Record<Lane, (() => void)[]> = { run: [], llm: [], agent: [] };

  /** Waits for a place, first come first served, and gives the function that frees it. */
  async enter(lane: Lane): Promise<() => void> {
    if (this.free[lane] > 0) this.free[lane]--;
    else await new Promise<void>((admit) => this.queues[lane].push(admit));
    return () => {
      const admitNext = this.queues[lane].shift();
      if (admitNext) admitNext();
      else this.free[lane]++;
    };
  }
}
