import type { Question } from "../api.js";
import { enclosingPaths, isWithin } from "../paths.js";
import type {
  EndRecord,
  FinishRecord,
  JournalRecord,
  Numbered,
  OpenRecord,
  Packed,
  ProcessRecord,
  RunRecord,
  StartRecord,
  Usage,
} from "./records.js";
import { GROUP_KINDS } from "./records.js";

/** The latest attempt of one step. */
export interface StepHistory {
  start: Numbered<StartRecord>;
  finish?: Numbered<FinishRecord>;
  /** When the first attempt of this series began. */
  startedAt: number;
  /** The failed attempt that this one follows. */
  retried?: FinishRecord;
  /** The `mark` of the process that made the attempt. */
  mark: string;
  processes: ProcessRecord[];
  /** What the attempts of this series have noted. */
  notes?: Map<string, Packed>;
}

/** The step has no result, and the run has not gone on without one. A step that timed out may have had its effect. */
export function isUnsettled({ finish }: StepHistory): boolean {
  return (
    !finish ||
    finish.status === "interrupted" ||
    (finish.status === "failed" && (finish.reason === "timeout" || !!finish.error?.in_doubt) && !finish.tolerated)
  );
}

/** The account of a UTC day, beside those of paths. */
export const dayOf = (time: number): string => `/${Math.floor(time / 86_400_000)}`;

const NOTHING_SPENT: Usage = { input_tokens: 0, output_tokens: 0 };

/** What a run's records add up to. Reading a journal and writing to it both go through `apply`. */
export class History {
  lines = 0;
  header: RunRecord | undefined;
  /** How the run ended, unless it has been taken up again since. */
  end: EndRecord | undefined;
  /** The line at which the run last ended in failure. */
  failedAt = 0;
  /** The line at which the run last came to wait for a person. */
  waitedAt = 0;
  /** What the run was waiting for when it last ended. */
  waiting: Question[] = [];
  /** The latest `--budget`. */
  budgetUsd: number | undefined;
  /** The workflow's shape when a process last took up the run. */
  outline: string | undefined;
  /** Answers that no gate has taken yet. */
  readonly answers = new Map<string, Packed>();
  /** The commands that each process started, by its mark. */
  readonly leaders = new Map<string, ProcessRecord[]>();
  readonly steps = new Map<string, StepHistory>();
  readonly skipped = new Set<string>();
  readonly reads = new Map<string, Map<string, Packed>>();
  readonly secrets = new Set<string>();
  /** How long attempts have taken together, in the run (the empty path) and on each day. */
  readonly busyMs = new Map<string, number>();
  readonly spending = new Map<string, Usage>();
  /** The line of the latest `--rerun` for each path. */
  readonly #orders = new Map<string, number>();
  #mark = "";

  /** What the step at `path` and all steps in it have spent. The empty path is the run. */
  spent(path: string): Usage {
    return this.spending.get(path) ?? NOTHING_SPENT;
  }

  /** Whether `--rerun` has named one of `paths` after `line`. */
  isOrderedAgain(paths: Iterable<string>, line: number): boolean {
    if (this.#orders.size === 0) return false;
    return [...paths].some((path) => line < (this.#orders.get(path) ?? 0));
  }

  apply = (record: JournalRecord): void => {
    const line = ++this.lines;
    switch (record.type) {
      case "run":
        this.header = record;
        break;
      case "open":
        this.#open(record, line);
        break;
      case "start":
        this.#begin(Object.assign(record, { line }));
        break;
      case "process":
        this.steps.get(record.path)?.processes.push(record);
        if (!this.leaders.get(this.#mark)?.push(record)) this.leaders.set(this.#mark, [record]);
        break;
      case "spend":
        for (const path of ["", dayOf(record.at ?? 0), ...enclosingPaths(record.path)])
          this.spending.set(path, addUsage(this.spent(path), record));
        break;
      case "note": {
        const step = this.steps.get(record.path);
        if (step) step.notes = (step.notes ?? new Map()).set(record.key, record.value);
        break;
      }
      case "finish":
        this.#finish(Object.assign(record, { line }));
        break;
      case "skip":
        this.skipped.add(record.path);
        break;
      case "read":
        this.reads.set(record.path, (this.reads.get(record.path) ?? new Map()).set(record.file, record.text));
        break;
      case "end":
        this.end = record;
        this.waiting = record.waiting ?? [];
        if (record.waiting) this.waitedAt = line;
        if (record.status === "failed" || record.status === "halted_on_error") this.failedAt = line;
        break;
      case "secrets":
        for (const name of record.names) this.secrets.add(name);
        break;
    }
  };

  #open({ mark, answers = {}, rerun = [], budget_usd, outline }: OpenRecord, line: number): void {
    this.outline = outline ?? this.outline;
    this.#mark = mark;
    this.end = undefined;
    this.budgetUsd = budget_usd ?? this.budgetUsd;
    for (const [path, answer] of Object.entries(answers)) this.answers.set(path, answer);
    for (const path of rerun) this.#orders.set(path, line);
    for (const path of this.reads.keys()) if (isWithin(path, rerun)) this.reads.delete(path);
  }

  #begin(start: Numbered<StartRecord>): void {
    const last = this.steps.get(start.path);
    const earlier = start.attempt > 1 ? last : undefined;
    const hasEnded = last?.finish?.status === "success" || last?.finish?.status === "failed";
    this.skipped.delete(start.path);
    this.steps.set(start.path, {
      start,
      finish: undefined,
      startedAt: earlier?.startedAt ?? start.at,
      retried: earlier?.finish?.status === "retrying" ? earlier.finish : earlier?.retried,
      mark: this.#mark,
      processes: [],
      notes: hasEnded ? undefined : last?.notes,
    });
  }

  #finish(finish: Numbered<FinishRecord>): void {
    const step = this.steps.get(finish.path);
    if (step) step.finish = finish;
    // An interrupted attempt is closed only by the resume, and a gate's time is a person's.
    const tookMs =
      step && finish.status !== "interrupted" && step.start.kind !== "gate" ? finish.at - step.start.at : 0;
    if (tookMs > 0 && !GROUP_KINDS.includes(step?.start.kind ?? "")) {
      for (const account of ["", dayOf(finish.at)]) this.busyMs.set(account, (this.busyMs.get(account) ?? 0) + tookMs);
    }
    // A gate that was stopped, or had no budget, never came to ask.
    if (finish.status !== "interrupted" && finish.reason !== "budget_exceeded") this.answers.delete(finish.path);
    // The cure for the failure may be an edit to the very file that the step read.
    if (finish.status === "failed" && !finish.tolerated) this.reads.delete(finish.path);
  }
}

/** A run that can be read. */
export interface Recorded {
  history: History;
  unpack(packed: Packed): unknown;
}

/** A run that has not begun. */
export const NO_RUN: Recorded = { history: new History(), unpack: (packed) => packed };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    input_tokens: a.input_tokens + b.input_tokens,
    output_tokens: a.output_tokens + b.output_tokens,
    usd: a.usd === undefined && b.usd === undefined ? undefined : (a.usd ?? 0) + (b.usd ?? 0),
  };
}
