import type { PageStep } from "../page-data.js";

type Listener = (step: number | undefined) => void;

/** The step that all panes show. The address names it, so that a link can lead to a step. */
export class Selection {
  current: number | undefined;
  private readonly listeners: Listener[] = [];
  private readonly places: Map<string, number>;

  constructor(private readonly steps: PageStep[]) {
    this.places = new Map(steps.map(({ path }, index) => [path, index]));
    addEventListener("hashchange", () => this.set(this.addressed));
  }

  get addressed(): number | undefined {
    return this.placeOf(new URLSearchParams(location.hash.slice(1)).get("step") ?? "");
  }

  placeOf(path: string): number | undefined {
    return this.places.get(path);
  }

  watch(listener: Listener): void {
    this.listeners.push(listener);
  }

  /** Nothing selects the run itself. */
  set(step: number | undefined): void {
    this.current = step;
    for (const listener of this.listeners) listener(step);
    const path = this.steps[step ?? -1]?.path;
    history.replaceState(null, "", `#${path === undefined ? "" : new URLSearchParams({ step: path })}`);
  }

  /** Lets the arrow keys move through `order` while `element` has the focus. */
  followKeys(element: HTMLElement, order: () => number[]): void {
    element.addEventListener("keydown", (event) => {
      const list = order();
      const move = MOVES.get(event.key);
      if (move === undefined || event.ctrlKey || event.metaKey || event.altKey || list.length === 0) return;
      event.preventDefault();
      this.set(list[Math.max(0, Math.min(list.length - 1, list.indexOf(this.current ?? -1) + move))]);
    });
  }
}

const MOVES = new Map(
  Object.entries({ ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, PageDown: 20, PageUp: -20, End: Infinity, Home: -Infinity }),
);
