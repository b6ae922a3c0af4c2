import type { Diagnostics } from "../../../diagnostics/diagnostics.js";

/**
 * Unwinds a parser to where it can go on. Parsers try things and mostly drop what goes wrong,
 * so this is no `Error`, with its stack trace, and is put in words only when it is reported.
 */
export class Problem {
  constructor(readonly report: (diagnostics: Diagnostics) => void) {}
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
