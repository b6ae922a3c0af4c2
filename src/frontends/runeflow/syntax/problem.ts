import type { Diagnostics } from "../../../diagnostics/diagnostics.js";

/** Unwinds a parser to where it can go on. Not an `Error`: parsers try things, and a stack trace for each is slow. */
export class Problem {
  constructor(
    readonly message: string,
    readonly report: (diagnostics: Diagnostics) => void,
  ) {}
}

/** Gives the problem that `parse` ran into, in place of its result. */
export function attempt<T>(parse: () => T): T | Problem {
  try {
    return parse();
  } catch (thrown) {
    if (thrown instanceof Problem) return thrown;
    throw thrown;
  }
}
