import type { Failure, RunStatus } from "../api.js";
import type { Frame } from "../engine/frame.js";
import type { History, StepHistory } from "../journal/history.js";
import { enclosingPaths } from "../paths.js";
import type { Secrets } from "../secrets.js";
import { type Activity, type Display, describeTally, type Tally } from "./display.js";
import { formatDuration, formatUsage, indent, plural, printable } from "./format.js";
import { noPaint, type Style } from "./paint.js";

/** Without a terminal, a long fan-out prints its counts this often. */
const TALLY_INTERVAL_MS = 10_000;
/** Inside fan-outs, this many failures, retries and notices are shown. The journal has them all. */
const MOST_ITEM_LINES = 20;
/** Of what a command wrote to stderr, a group gets this many characters from the end. */
const LONGEST_ASIDE = 100_000;

/** `speech` adds what agents say. `all` adds their tools, each item of a fan-out, and what commands write to stderr. */
export type Verbosity = "speech" | "all";

export interface StepView {
  path: string;
  /** Inside a fan-out, where counts stand for the steps. */
  counted: boolean;
}

type LineParts = [style: Style, sign: string, subject: string, facts?: string[], body?: string];

/** Words what happens in a run. Every line goes through `#line`, which keeps secrets and escape sequences out. */
export class Progress {
  readonly #activities = new Map<string, Activity>();
  #itemLines = 0;
  #prompts: Promise<unknown> = Promise.resolve();
  /** Lines held back while a person is typing. */
  #held: string[] | undefined;

  constructor(
    private readonly display: Display | undefined,
    private readonly history: History,
    private readonly secrets: Secrets,
    private readonly verbosity?: Verbosity,
    private readonly startedAt = Date.now(),
  ) {
    display?.watch?.(() => this.#activities.values());
  }

  began({ path, counted }: StepView): void {
    if (!counted) this.#activities.set(path, { path, since: Date.now(), log: [] });
  }

  left({ path }: StepView): void {
    // A step that waits, or was stopped, has no ending to put its lines under.
    if (this.#activities.get(path)?.log[0]) this.#fold(path, this.#line("dim", "·", path));
    this.#activities.delete(path);
  }

  ended(step: StepView, { past, note, goesOn }: { past: StepHistory; note?: string; goesOn: boolean }): void {
    const { start, finish, startedAt } = past;
    if (!finish || !this.#shows(step, finish.error?.step === step.path)) return;
    const tally = this.#activities.get(step.path)?.tally;
    const facts = note
      ? [note]
      : [
          ...(tally ? [describeTally(tally)] : []),
          formatDuration(finish.at - Math.max(startedAt, this.startedAt)),
          ...(start.attempt > 1 ? [plural(start.attempt, "attempt")] : []),
          ...formatUsage(this.history.spent(step.path)),
        ];
    const say = (...parts: LineParts) =>
      this.display?.group && !step.counted ? this.#fold(step.path, this.#line(...parts)) : this.#say(...parts);
    if (!finish.error) say("green", "✓", step.path, facts);
    // A failure that stops the run is spelled out once, in the summary.
    else if (goesOn) say("yellow", "!", step.path, [...facts, "failed, going on"], headline(finish.error));
    else say("red", "✗", step.path, [...facts, finish.reason]);
  }

  skipped(step: StepView): void {
    if (this.#shows(step)) this.#say("dim", "-", step.path, ["skipped"]);
  }

  retrying(step: StepView, failure: Failure, attempt: number, delayMs: number): void {
    if (!this.#shows(step, true)) return;
    const when = delayMs > 0 ? `again in ${formatDuration(delayMs)}` : "trying again";
    this.#say("yellow", "↻", step.path, [`attempt ${attempt} failed`, when], headline(failure));
  }

  notice(text: string, step?: StepView): void {
    if (!step || this.#shows(step, true)) this.#say("yellow", "!", text);
  }

  detail({ path }: StepView, text: string): void {
    if (text.trim()) this.#aside(path, this.verbosity === "all", path, text.trimEnd());
  }

  activity({ path }: StepView, activity: { tool: string } | { said: string }): void {
    const running = this.#activities.get(path);
    if ("said" in activity) {
      this.#aside(path, Boolean(this.verbosity), path, activity.said.trim());
      return;
    }
    if (running) running.doing = this.secrets.redact(activity.tool);
    this.#aside(path, this.verbosity === "all", `${path} uses ${activity.tool}`);
  }

  /** Gives the function with which the fan-out that `frame` belongs to counts its items. */
  tally(frame: Frame, total: number): (state: Exclude<keyof Tally, "total">) => void {
    const activity = frame.replaying ? undefined : this.#activities.get(frame.path);
    const tally: Tally = { total, done: 0, failed: 0, waiting: 0 };
    if (activity) activity.tally = tally;
    let printedAt = Date.now();
    return (state) => {
      tally[state]++;
      if (!activity || this.display?.watch || Date.now() - printedAt < TALLY_INTERVAL_MS) return;
      printedAt = Date.now();
      this.#say("dim", "·", frame.path, [describeTally(tally)]);
    };
  }

  /** Hands the terminal to one prompt at a time. */
  suspended<T>(prompt: () => Promise<T>): Promise<T> {
    const turn = this.#prompts.then(async () => {
      this.display?.watch?.(undefined);
      const held: string[] = [];
      this.#held = held;
      try {
        return await prompt();
      } finally {
        this.#held = undefined;
        for (const line of held) this.display?.print(line);
        this.display?.watch?.(() => this.#activities.values());
      }
    });
    // The pause lets the answered step print its line before the next question.
    this.#prompts = turn.catch(() => {}).then(() => new Promise(setImmediate));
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

  #shows({ counted }: StepView, isNoteworthy = false): boolean {
    if (!this.display) return false;
    if (!counted || this.verbosity === "all") return true;
    if (!isNoteworthy) return false;
    if (++this.#itemLines === MOST_ITEM_LINES + 1)
      this.#say("dim", "·", "More items have something to report. See them with --verbose.");
    return this.#itemLines <= MOST_ITEM_LINES;
  }

  /** Steps run side by side, so a line that was not asked for is kept for the step's group, if the display has any. */
  #aside(path: string, isAskedFor: boolean, subject: string, body?: string): void {
    if (isAskedFor) this.#say("dim", "·", subject, [], body);
    else if (this.display?.group) {
      const owner = enclosingPaths(path).findLast((outer) => this.#activities.has(outer)) ?? "";
      this.#activities.get(owner)?.log.push(this.#line("dim", "·", subject, [], body).slice(-LONGEST_ASIDE));
    }
  }

  #fold(path: string, text: string): void {
    const [title = "", ...rest] = text.split("\n");
    this.display?.group?.(title, [...(this.#activities.get(path)?.log.splice(0) ?? []), ...rest]);
  }

  #say(...parts: LineParts): void {
    if (this.#held) this.#held.push(this.#line(...parts));
    else this.display?.print(this.#line(...parts));
  }

  #line(style: Style, sign: string, subject: string, facts: string[] = [], body?: string): string {
    const paint = this.display?.paint ?? noPaint;
    const clean = (text: string) => printable(this.secrets.redact(text));
    const tail = facts.length > 0 ? `  ${paint("dim", facts.join(" · "))}` : "";
    return `${paint(style, sign)} ${clean(subject)}${tail}${body ? `\n${indent(clean(body))}` : ""}`;
  }
}

function headline({ message }: Failure): string {
  const lines = message.split("\n");
  return lines.length > 3 ? [lines[0], ...lines.slice(-2)].join("\n") : message;
}
