import type { Failure, RunStatus } from "../api.js";
import type { Frame } from "../engine/frame.js";
import type { History, StepHistory } from "../journal/history.js";
import type { Secrets } from "../secrets.js";
import { type Activity, type Display, describeTally, type Tally } from "./display.js";
import { formatDuration, formatUsage, indent, plural, printable } from "./format.js";
import type { Style } from "./paint.js";

/** Without a terminal, a long fan-out prints its counts this often. */
const TALLY_INTERVAL_MS = 10_000;
/** Inside fan-outs, this many failures, retries and notices are shown. The journal has them all. */
const MOST_ITEM_LINES = 20;

/** `speech` adds what agents say. `all` adds their tools, each item of a fan-out, and what commands write to stderr. */
export type Verbosity = "speech" | "all";

export interface StepView {
  path: string;
  /** Inside a fan-out, where counts stand for the steps. */
  counted: boolean;
}

/** Words what happens in a run. Every line goes through `say`, which keeps secrets and escape sequences out. */
export class Progress {
  private readonly activities = new Map<string, Activity>();
  private itemLines = 0;
  private prompts: Promise<unknown> = Promise.resolve();
  /** Lines held back while a person is typing. */
  private held: string[] | undefined;

  constructor(
    private readonly display: Display | undefined,
    private readonly history: History,
    private readonly secrets: Secrets,
    private readonly verbosity?: Verbosity,
    private readonly startedAt = Date.now(),
  ) {
    display?.watch?.(() => this.activities.values());
  }

  began({ path, counted }: StepView): void {
    if (!counted) this.activities.set(path, { path, since: Date.now() });
  }

  left({ path }: StepView): void {
    this.activities.delete(path);
  }

  ended(step: StepView, { past, note, goesOn }: { past: StepHistory; note?: string; goesOn: boolean }): void {
    const { start, finish, startedAt } = past;
    if (!finish || !this.shows(step, finish.error?.step === step.path)) return;
    const tally = this.activities.get(step.path)?.tally;
    const facts = note
      ? [note]
      : [
          ...(tally ? [describeTally(tally)] : []),
          formatDuration(finish.at - Math.max(startedAt, this.startedAt)),
          ...(start.attempt > 1 ? [plural(start.attempt, "attempt")] : []),
          ...formatUsage(this.history.spent(step.path)),
        ];
    if (!finish.error) this.say("green", "✓", step.path, facts);
    // A failure that stops the run is spelled out once, in the summary.
    else if (goesOn) this.say("yellow", "!", step.path, [...facts, "failed, going on"], headline(finish.error));
    else this.say("red", "✗", step.path, [...facts, finish.reason]);
  }

  skipped(step: StepView): void {
    if (this.shows(step)) this.say("dim", "-", step.path, ["skipped"]);
  }

  retrying(step: StepView, failure: Failure, attempt: number, delayMs: number): void {
    if (!this.shows(step, true)) return;
    const when = delayMs > 0 ? `again in ${formatDuration(delayMs)}` : "trying again";
    this.say("yellow", "↻", step.path, [`attempt ${attempt} failed`, when], headline(failure));
  }

  notice(text: string, step?: StepView): void {
    if (!step || this.shows(step, true)) this.say("yellow", "!", text);
  }

  detail({ path }: StepView, text: string): void {
    if (this.verbosity === "all" && text.trim()) this.say("dim", "·", path, [], text.trimEnd());
  }

  activity({ path }: StepView, activity: { tool: string } | { said: string }): void {
    const running = this.activities.get(path);
    if ("said" in activity) {
      if (this.verbosity) this.say("dim", "·", path, [], activity.said.trim());
      return;
    }
    if (running) running.doing = this.secrets.redact(activity.tool);
    if (this.verbosity === "all") this.say("dim", "·", `${path} uses ${activity.tool}`);
  }

  /** Gives the function with which the fan-out that `frame` belongs to counts its items. */
  tally(frame: Frame, total: number): (state: Exclude<keyof Tally, "total">) => void {
    const activity = frame.replaying ? undefined : this.activities.get(frame.path);
    const tally: Tally = { total, done: 0, failed: 0, waiting: 0 };
    if (activity) activity.tally = tally;
    let printedAt = Date.now();
    return (state) => {
      tally[state]++;
      if (!activity || this.display?.watch || Date.now() - printedAt < TALLY_INTERVAL_MS) return;
      printedAt = Date.now();
      this.say("dim", "·", frame.path, [describeTally(tally)]);
    };
  }

  /** Hands the terminal to one prompt at a time. */
  suspended<T>(prompt: () => Promise<T>): Promise<T> {
    const turn = this.prompts.then(async () => {
      this.display?.watch?.(undefined);
      const held: string[] = [];
      this.held = held;
      try {
        return await prompt();
      } finally {
        this.held = undefined;
        for (const line of held) this.display?.print(line);
        this.display?.watch?.(() => this.activities.values());
      }
    });
    // The pause lets the answered step print its line before the next question.
    this.prompts = turn.catch(() => {}).then(() => new Promise(setImmediate));
    return turn;
  }

  summarize(status: RunStatus): void {
    const facts = [formatDuration(Date.now() - this.startedAt), ...formatUsage(this.history.spent(""))];
    const { paint } = this.display ?? {};
    const verdict = {
      success: "Done",
      halted_on_input: "Waiting",
      canceled: "Stopped",
      halted_on_error: "Failed",
      failed: "Failed",
    }[status];
    if (paint) this.display?.print(`${paint("bold", verdict)}  ${paint("dim", facts.join(" · "))}`);
  }

  close(): void {
    this.display?.watch?.(undefined);
  }

  private shows({ counted }: StepView, isNoteworthy = false): boolean {
    if (!this.display) return false;
    if (!counted || this.verbosity === "all") return true;
    if (!isNoteworthy) return false;
    if (++this.itemLines === MOST_ITEM_LINES + 1)
      this.say("dim", "·", "More items have something to report. See them with --verbose.");
    return this.itemLines <= MOST_ITEM_LINES;
  }

  private say(style: Style, sign: string, subject: string, facts: string[] = [], body?: string): void {
    if (!this.display) return;
    const { paint } = this.display;
    const clean = (text: string) => printable(this.secrets.redact(text));
    const tail = facts.length > 0 ? `  ${paint("dim", facts.join(" · "))}` : "";
    const line = `${paint(style, sign)} ${clean(subject)}${tail}${body ? `\n${indent(clean(body))}` : ""}`;
    if (this.held) this.held.push(line);
    else this.display.print(line);
  }
}

function headline({ message }: Failure): string {
  const lines = message.split("\n");
  return lines.length > 3 ? [lines[0], ...lines.slice(-2)].join("\n") : message;
}
