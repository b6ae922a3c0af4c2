import type { Question } from "../api.js";
import { enclosingPaths } from "../paths.js";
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
}

const NOTHING_SPENT: Usage = { input_tokens: 0, output_tokens: 0 };

/** What a run's records add up to. Reading a journal and writing to it both go through `apply`. */
export class History {
  lines = 0;
  header: RunRecord | undefined;
  /** How the run ended, unless it has been taken up again since. */
  end: EndRecord | undefined;
  /** The line at which the run last ended in failure. */
  failedAt = 0;
  readonly opens: Numbered<OpenRecord>[] = [];
  readonly steps = new Map<string, StepHistory>();
  readonly skipped = new Set<string>();
  readonly waiting = new Map<string, Question>();
  readonly reads = new Map<string, Map<string, Packed>>();
  readonly secrets = new Set<string>();
  private readonly spending = new Map<string, Usage>();

  /** What the step at `path` and all steps in it have spent. The empty path is the run. */
  spent(path: string): Usage {
    return this.spending.get(path) ?? NOTHING_SPENT;
  }

  apply = (record: JournalRecord): void => {
    const line = ++this.lines;
    switch (record.type) {
      case "run":
        this.header = record;
        break;
      case "open":
        this.opens.push({ ...record, line });
        this.end = undefined;
        this.waiting.clear();
        break;
      case "start":
        this.begin(Object.assign(record, { line }));
        break;
      case "process":
        this.steps.get(record.path)?.processes.push(record);
        break;
      case "spend":
        for (const path of ["", ...enclosingPaths(record.path)]) this.spending.set(path, add(this.spent(path), record));
        break;
      case "finish":
        this.finish(Object.assign(record, { line }));
        break;
      case "skip":
        this.skipped.add(record.path);
        break;
      case "read":
        this.reads.set(record.path, (this.reads.get(record.path) ?? new Map()).set(record.file, record.text));
        break;
      case "wait":
        this.waiting.set(record.path, { path: record.path, prompt: record.prompt, choices: record.choices });
        break;
      case "end":
        this.end = record;
        if (record.status === "failed" || record.status === "halted_on_error") this.failedAt = line;
        break;
      case "secrets":
        for (const name of record.names) this.secrets.add(name);
        break;
    }
  };

  private begin(start: Numbered<StartRecord>): void {
    const earlier = start.attempt > 1 ? this.steps.get(start.path) : undefined;
    this.skipped.delete(start.path);
    this.steps.set(start.path, {
      start,
      finish: undefined,
      startedAt: earlier?.startedAt ?? start.at,
      retried: earlier?.finish?.status === "retrying" ? earlier.finish : earlier?.retried,
      mark: this.opens.at(-1)?.mark ?? "",
      processes: [],
    });
  }

  private finish(finish: Numbered<FinishRecord>): void {
    const step = this.steps.get(finish.path);
    if (step) step.finish = finish;
    // The cure for the failure may be an edit to the very file that the step read.
    if (finish.status === "failed" && !finish.tolerated) this.reads.delete(finish.path);
  }
}

function add(a: Usage, b: Usage): Usage {
  return {
    input_tokens: a.input_tokens + b.input_tokens,
    output_tokens: a.output_tokens + b.output_tokens,
    usd: a.usd === undefined && b.usd === undefined ? undefined : (a.usd ?? 0) + (b.usd ?? 0),
  };
}
