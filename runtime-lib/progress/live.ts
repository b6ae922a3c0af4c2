import type { WriteStream } from "node:tty";
import { type Activity, type Display, describeTally } from "./display.js";
import { formatDuration, printable } from "./format.js";
import { paintFor } from "./paint.js";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 80;
const BAR_WIDTH = 20;
const MOST_ROWS = 8;
const NO_WRAP = "\x1b[?7l";
const WRAP = "\x1b[?7h";

/** Progress on a terminal: finished steps scroll by, and running ones stay below them. */
export class LiveDisplay implements Display {
  readonly paint = paintFor(true);
  #rows = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly terminal: WriteStream) {}

  print(text: string): void {
    this.terminal.write(`${this.#erase()}${text}\n`);
  }

  watch(activities: (() => Iterable<Activity>) | undefined): void {
    clearInterval(this.#timer);
    if (activities) this.#timer = setInterval(() => this.#draw([...activities()]), FRAME_MS).unref();
    else this.terminal.write(this.#erase());
  }

  #draw(activities: Activity[]): void {
    const room = Math.max(1, Math.min(MOST_ROWS, (this.terminal.rows || MOST_ROWS) - 2));
    const rows = activities.slice(0, room).map((activity) => this.#row(activity));
    if (activities.length > room) rows.push(this.paint("dim", `  and ${activities.length - room} more`));
    // A wrapped row would take two lines, and `erase` would leave one behind.
    this.terminal.write(this.#erase() + NO_WRAP + rows.map((row) => `${row}\n`).join("") + WRAP);
    this.#rows = rows.length;
  }

  #row({ path, since, tally, doing }: Activity): string {
    const now = Date.now();
    const spinner = this.paint("cyan", SPINNER.charAt(Math.floor(now / FRAME_MS) % SPINNER.length));
    const elapsed = this.paint("dim", formatDuration(now - since) + (doing ? ` · ${printable(doing)}` : ""));
    if (!tally) return `${spinner} ${printable(path)}  ${elapsed}`;
    const filled = Math.floor((BAR_WIDTH * (tally.done + tally.failed)) / Math.max(1, tally.total));
    const bar = this.paint("cyan", "█".repeat(filled)) + this.paint("dim", "░".repeat(BAR_WIDTH - filled));
    return `${spinner} ${printable(path)}  ${bar} ${describeTally(tally)}  ${elapsed}`;
  }

  #erase(): string {
    const sequence = this.#rows > 0 ? `\x1b[${this.#rows}F\x1b[J` : "";
    this.#rows = 0;
    return sequence;
  }
}
