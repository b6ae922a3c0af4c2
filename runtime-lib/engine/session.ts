import type { RunOptions } from "../api.js";
import type { Environment } from "../environment.js";
import type { Recorded } from "../journal/history.js";
import type { Journal, RunJournal } from "../journal/journal.js";
import { FORMAT_VERSION } from "../journal/records.js";
import { randomWord } from "../journal/runs.js";
import type { Display } from "../progress/display.js";
import { Progress, type Verbosity } from "../progress/progress.js";
import type { Secrets } from "../secrets.js";
import type { Meta } from "../workflow.js";
import { gateAt } from "./answer-rules.js";
import { Answers, type Asker } from "./answers.js";
import { sharedController } from "./deadline.js";
import type { Facility } from "./facility.js";
import { standingAnswer } from "./gate-answers.js";
import type { Host } from "./host.js";

/** What can be read of a run, also once its journal is closed. */
export interface OpenRun {
  journal: Pick<Journal, "folder" | "history" | "unpack" | "isTouched">;
  secrets: Secrets;
}

/** Who is there as the run goes: a person who watches, and a host in the world's place. */
export interface Audience {
  display?: Display;
  verbosity?: Verbosity;
  asker?: Asker;
  host?: Host;
  /** What they would type to continue the run, up to `--resume`. */
  command?: string;
  opened?(run: OpenRun): void;
}

/** One process's turn at a run. */
export interface Session {
  id: string;
  journal: RunJournal;
  environment: Environment;
  progress: Progress;
  answers: Answers;
  /** Stops the whole run. */
  controller: AbortController;
  mark: string;
  /** The journal line at which this process took over. */
  openedAt: number;
  keep: readonly string[];
  selection: Pick<RunOptions, "skip" | "only">;
  facilities: Facility<never>[];
  host?: Host;
  command?: Audience["command"];
  /** Results of steps that were done before the run began, by path. */
  seeds?: ReadonlyMap<string, unknown>;
  /** The folder for files that steps hand to one another. */
  artifacts?: string;
  /** An earlier run to take results from. */
  donor?: Recorded;
  /** When the event loop last had a turn. */
  yieldedAt: number;
}

/** Records that this process takes up the run, with those of its options that later processes must honour too. */
export function openSession(
  meta: Meta,
  inputs: unknown,
  options: RunOptions,
  { display, verbosity, asker, host, command }: Audience,
  run: Pick<Session, "id" | "journal" | "environment" | "donor" | "facilities" | "seeds">,
): Session {
  const { journal } = run;
  const { history } = journal;
  const { secrets } = run.environment;
  const [at, mark] = [Date.now(), randomWord() + randomWord()];
  if (!history.header) {
    const env = journal.pack(options.env);
    journal.append({
      type: "run",
      version: FORMAT_VERSION,
      workflow: meta.name,
      at,
      inputs: journal.pack(inputs),
      env,
      seeds: run.seeds && journal.pack([...run.seeds]),
    });
    journal.flush();
  }
  const given = Object.entries(options.answers ?? {});
  // An answer that is only repeated must not lie ready for the next time that its gate asks.
  const fresh = given
    .filter(([path]) => gateAt(meta, path) && !standingAnswer(journal, path, options))
    .map(([path, answer]) => [secrets.redact(path), journal.pack(answer)] as const);
  const answers = fresh.length > 0 ? Object.fromEntries(fresh) : undefined;
  const outline = meta.outline && secrets.redact(meta.outline);
  journal.append({
    type: "open",
    at,
    mark,
    answers,
    rerun: options.rerun,
    budget_usd: options.budget,
    command: command && secrets.redact(command),
    outline: outline === history.outline ? undefined : outline,
  });

  const progress = new Progress(display, history, secrets, verbosity);
  return {
    ...run,
    seeds: new Map(journal.unpack(history.header?.seeds) as [string, unknown][] | undefined),
    host,
    command,
    progress,
    answers: new Answers(new Map(given), journal, secrets, progress, asker),
    controller: sharedController(),
    mark,
    openedAt: history.lines,
    keep: options.keep ?? [],
    selection: options,
    yieldedAt: at,
  };
}
