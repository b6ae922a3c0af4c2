/** What wfc refuses to read, far above real use. docs/limits.md is checked against these. */
export const LIMITS = {
  fileBytes: 8 * 1024 * 1024,
  /** Lists and mappings in one another, parentheses in an expression, or groups of steps. */
  nesting: 64,
  expressionTerms: 1000,
  /** Values that the aliases of one YAML document, or the `$ref`s of one schema, may expand to. */
  expandedValues: 100_000,
  /** Parts of the type that TypeScript infers for one transform. */
  inferredParts: 10_000,
  /** Imports, calls and blocks, one through another. */
  includeDepth: 32,
  /** Calls of its own functions and of `sh -c` that one command makes, where it is given values. */
  shellCalls: 10_000,
  /** Combinations of conditions that the flow analysis tells apart. */
  flowStates: 1_000_000,
  /** Ways through a workflow that a dry run tries. */
  dryRunPasses: 200,
  /** Errors that are kept, and as many warnings. Wording one costs a search for near names. */
  diagnostics: 500,
};

/** Thrown where going on past a limit makes no sense, and reported by whoever knows the place. */
export class LimitExceeded extends Error {}
