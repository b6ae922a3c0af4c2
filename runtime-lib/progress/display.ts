import type { Paint } from "./paint.js";

export interface Tally {
  total: number;
  done: number;
  failed: number;
  waiting: number;
}

/** A step that is running now. */
export interface Activity {
  path: string;
  since: number;
  tally?: Tally;
  /** The tool that an agent used last. */
  doing?: string;
  /** What waits for the step's group. */
  log: string[];
}

/** Where progress goes. */
export interface Display {
  paint: Paint;
  print(text: string): void;
  /** Present where a log can fold `lines` away under a title. */
  group?(title: string, lines: string[]): void;
  /** Present on a terminal: keeps `activities` on screen under the printed lines, until called with nothing. */
  watch?(activities: (() => Iterable<Activity>) | undefined): void;
}

export function describeTally({ total, done, failed, waiting }: Tally): string {
  return [`${done + failed}/${total}`, failed > 0 && `${failed} failed`, waiting > 0 && `${waiting} waiting`]
    .filter(Boolean)
    .join(", ");
}
