import type { Failure, Reason } from "../../runtime-lib/api.js";
import { addUsage } from "../../runtime-lib/journal/history.js";
import type {
  FinishRecord,
  JournalRecord,
  OpenRecord,
  Packed,
  StartRecord,
  Usage,
} from "../../runtime-lib/journal/records.js";
import { OpenGroups } from "./open-groups.js";
import type { RunState, StepStatus } from "./status.js";

/** One process's turn at the run. */
export interface Turn {
  startedAt: number;
  /** On the run's own clock, which stands still while no process holds the run. */
  from: number;
  to: number;
  status: RunState;
}

export interface Attempt {
  number: number;
  kind: string;
  status: StepStatus;
  reason?: Reason;
  startedAt: number;
  finishedAt?: number;
  /** On the run's own clock. `to` is absent where nobody saw the attempt end. */
  from: number;
  to?: number;
  turn: Turn;
  inputs: Packed;
  outputs?: Packed;
  error?: Failure;
  usage?: Usage;
}

/** All that the journal has on one path. */
export interface Entry {
  attempts: Attempt[];
  /** The group that was open around it. */
  within?: string;
  /** The lines at which it first began and first ended. */
  firstLine: number;
  endLine?: number;
}

/** Every attempt of a run, where `History` keeps only what a resume needs. */
export class Chronicle {
  readonly entries = new Map<string, Entry>();
  readonly turns: Turn[] = [];
  /** The latest `command` of an `open` record. */
  command: string | undefined;
  private turn: Turn = { startedAt: 0, from: 0, to: 0, status: "interrupted" };
  private line = 0;
  private readonly openGroups = new OpenGroups();

  get durationMs(): number {
    return this.turn.to;
  }

  apply(record: JournalRecord): void {
    this.line++;
    if (record.type === "open") this.open(record);
    else if (record.type !== "run" && "at" in record && record.at !== undefined) this.advanceTo(record.at);

    if (record.type === "start") this.start(record);
    else if (record.type === "finish") this.finish(record);
    else if (record.type === "skip") this.entryAt(record.path).endLine ??= this.line;
    else if (record.type === "end") this.turn.status = record.status;
    else if (record.type === "spend") {
      const attempt = this.entries.get(record.path)?.attempts.at(-1);
      if (attempt) attempt.usage = addUsage(attempt.usage ?? { input_tokens: 0, output_tokens: 0 }, record);
    }
  }

  /** A process holds the run, so what is open in its turn is running, and was not cut off. */
  goesOn(now: number): void {
    this.advanceTo(now);
    this.turn.status = "running";
    for (const [path, { attempts }] of this.entries) {
      const last = attempts.at(-1);
      if (!last || last.reason || (last.turn !== this.turn && !this.openGroups.has(path))) continue;
      Object.assign(last, { status: last.kind === "gate" ? "waiting" : "running", to: this.turn.to });
    }
  }

  private open({ at, command }: OpenRecord): void {
    this.command = command ?? this.command;
    this.turn = { startedAt: at, from: this.turn.to, to: this.turn.to, status: "interrupted" };
    this.turns.push(this.turn);
  }

  private advanceTo(at: number): void {
    this.turn.to = Math.max(this.turn.to, this.turn.from + at - this.turn.startedAt);
  }

  private start({ path, kind, attempt: number, at, inputs }: StartRecord): void {
    const { attempts } = this.entryAt(path);
    const { turn } = this;
    // Each resume starts a waiting gate again, but to a person that is one wait.
    const asked = kind === "gate" && !attempts.at(-1)?.reason ? attempts.pop() : undefined;
    attempts.push({
      number,
      kind,
      status: "interrupted",
      startedAt: asked?.startedAt ?? at,
      from: turn.to,
      turn,
      inputs,
    });
    this.openGroups.begin(path, kind);
  }

  private finish({ path, status, reason, at, outputs, error, tolerated }: FinishRecord): void {
    const entry = this.entryAt(path);
    const last = entry.attempts.at(-1);
    if (!last) return;
    // A `done_if` or a person settles an interrupted attempt without starting another.
    const attempt = last.reason
      ? { ...last, startedAt: at, from: this.turn.to, turn: this.turn, usage: undefined }
      : last;
    if (attempt !== last) entry.attempts.push(attempt);
    Object.assign(attempt, { status: tolerated ? "tolerated" : status, reason, outputs, error });
    // The resume that finds a crash does not know when it was.
    if (status !== "interrupted" || reason !== "crashed") Object.assign(attempt, { finishedAt: at, to: this.turn.to });
    if (status === "success" || status === "failed") entry.endLine ??= this.line;
    this.openGroups.end(path);
  }

  private entryAt(path: string): Entry {
    const entry = this.entries.get(path) ?? {
      attempts: [],
      firstLine: this.line,
      within: this.openGroups.around(path),
    };
    this.entries.set(path, entry);
    return entry;
  }
}
