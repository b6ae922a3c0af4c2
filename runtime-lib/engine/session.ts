import type { Environment } from "../environment.js";
import type { History } from "../journal/history.js";
import type { Journal } from "../journal/journal.js";
import type { Packed } from "../journal/records.js";
import type { Progress } from "../progress/progress.js";
import type { Answers } from "./answers.js";

/** An earlier run to take results from. */
export interface Donor {
  history: History;
  unpack(packed: Packed): unknown;
}

/** One process's turn at a run. */
export interface Session {
  id: string;
  journal: Journal;
  environment: Environment;
  progress: Progress;
  answers: Answers;
  mark: string;
  /** The journal line at which this process took over. */
  openedAt: number;
  rerun: ReadonlySet<string>;
  keep: ReadonlySet<string>;
  donor?: Donor;
  /** When the event loop last had a turn. */
  yieldedAt: number;
}
