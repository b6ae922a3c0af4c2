import { holdsFailure, NotReached } from "../engine/frame.js";
import type { Scope } from "../engine/scope.js";
import { argumentError, Halt, Waiting } from "../errors.js";

export interface Job {
  /** The path of the step that it runs. */
  path: string;
  /** Of the jobs that are ready, the lowest starts first. */
  rank?: number;
  /** Gives the jobs that were waiting for this one alone. */
  run(): Promise<Job[]>;
}

/**
 * Runs `jobs`, beginning with those that are `ready`, up to `concurrency` at once.
 * After a failure nothing new starts, and running jobs finish. A job that waits for a person only gives up its slot.
 *
 * A resume meets results in another order than the one they came about in. So it is the journal that says
 * whether a failure has happened, and which jobs had begun by then.
 */
export function runPool(scope: Scope, concurrency: number, jobs: Job[], ready = jobs): Promise<void> {
  if (!(concurrency >= 1)) throw argumentError(`\`concurrency\` must be 1 or more, but is ${concurrency}.`);
  const { frame } = scope;
  const { history } = scope.session.journal;
  const hasBegun = ({ path }: Job) => {
    const past = history.steps.get(path);
    if (!past) return history.skipped.has(path);
    return past.start.line > frame.since || past.finish?.status === "success" || past.finish?.tolerated;
  };
  let expectsFailure = jobs.some(({ path }) => {
    const finish = history.steps.get(path)?.finish;
    return finish?.status === "failed" && !finish.tolerated && holdsFailure(frame, finish, history);
  });

  return new Promise((resolve, reject) => {
    let queue = [...ready];
    let passedOver: Job[] = [];
    let [taken, running] = [0, 0];
    let verdict: unknown;
    const release = () => {
      running--;
      fill();
    };
    const fill = (): void => {
      while (running + 1 <= concurrency && weight(verdict) < Weight.Halt) {
        const job = queue[taken];
        if (!job) break;
        taken++;
        // A replay starts nothing, and has to see every step.
        if ((expectsFailure || weight(verdict) === Weight.Failure) && !frame.replaying && !hasBegun(job)) {
          passedOver.push(job);
          continue;
        }
        running++;
        job
          .run()
          .then(
            (unblocked) => {
              if (unblocked.length === 0) return;
              queue = [...queue.slice(taken), ...unblocked].sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
              taken = 0;
            },
            (error: unknown) => {
              verdict = combine(verdict, error);
            },
          )
          .then(release);
      }
      if (running > 0) return;
      if (passedOver.length > 0 && weight(verdict) < Weight.Failure) {
        // The step that had failed has been edited or ordered again since.
        [queue, passedOver, taken, expectsFailure] = [passedOver, [], 0, false];
        fill();
      } else if (verdict) reject(verdict);
      else resolve();
    };
    fill();
  });
}

const Weight = { None: 0, Pause: 1, Failure: 2, Halt: 3 };

function weight(error: unknown): number {
  if (error === undefined) return Weight.None;
  if (error instanceof Waiting || error instanceof NotReached) return Weight.Pause;
  return error instanceof Halt ? Weight.Halt : Weight.Failure;
}

/** Which of two errors speaks for the group. */
function combine(earlier: unknown, later: unknown): unknown {
  if (earlier instanceof Waiting && later instanceof Waiting) {
    for (const question of later.questions) earlier.questions.push(question);
  }
  return weight(later) > weight(earlier) ? later : earlier;
}
