// Steps with `cache=false`, which an edit does not repeat unasked.

import { Refusal } from "../errors.js";
import type { History } from "../journal/history.js";
import { enclosingPaths, isWithin, patternOf } from "../paths.js";
import { shellQuote } from "../shell-quote.js";
import type { Meta } from "../workflow.js";

/** Refuses the run if one of these steps has been edited since it succeeded, and is not among those `named`. */
export function refuseEdited(unrepeatable: NonNullable<Meta["unrepeatable"]>, named: string[], history: History): void {
  const revisions = new Map(unrepeatable.map(({ path, revision }) => [path, revision]));
  for (const [path, { start, finish }] of history.steps) {
    const revision = revisions.get(patternOf(path)) ?? start.revision;
    if (revision === start.revision || finish?.status !== "success") continue;
    if (!isWithin(path, named) && !history.isOrderedAgain(enclosingPaths(path), finish.line))
      throw changedRefusal(path);
  }
}

export function changedRefusal(path: string): Refusal {
  const quoted = shellQuote(path);
  return new Refusal(
    `The step ${path} has already run, with cache=false, and its definition or inputs have changed since.\n` +
      `Pass --rerun ${quoted} to run it again, or --keep ${quoted} to keep its result.`,
  );
}
