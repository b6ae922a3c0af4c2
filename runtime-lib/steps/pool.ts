import { NotReached, Outdated } from "../engine/frame.js";
import type { Scope } from "../engine/scope.js";
import { argumentError, Halt, Waiting } from "../errors.js";

export type Job = () => Promise<unknown>;

/**
 * Runs jobs, up to `concurrency` at once. `next` is asked again whenever one ends.
 * After a failure nothing new starts, and running jobs finish. A job that waits for a person only gives up its slot.
 */
export function runPool(scope: Scope, concurrency: number, next: () => Job | undefined): Promise<void> {
  if (!(concurrency >= 1)) throw argumentError(`\`concurrency\` must be 1 or more, but is ${concurrency}.`);
  return new Promise((resolve, reject) => {
    let running = 0;
    let worst: { error: unknown } | undefined;
    // A replay starts nothing, and has to visit every step that has a result.
    const mayStart = () =>
      !worst || worst.error instanceof Waiting || (scope.frame.replaying && !(worst.error instanceof Outdated));
    const note = (error: unknown) => {
      if (!worst || weight(error) > weight(worst.error)) worst = { error };
    };
    const fill = () => {
      while (running + 1 <= concurrency && mayStart()) {
        const job = next();
        if (!job) break;
        running++;
        job().then(release, (error) => {
          note(error);
          release();
        });
      }
      if (running > 0) return;
      if (worst) reject(worst.error);
      else resolve();
    };
    const release = () => {
      running--;
      fill();
    };
    fill();
  });
}

/** Which of several errors speaks for the group. */
function weight(error: unknown): number {
  if (error instanceof Waiting || error instanceof NotReached) return 0;
  return error instanceof Halt ? 2 : 1;
}
