import { nearest } from "../../runtime-lib/nearest.js";

export type Severity = "error" | "warning";

/** A right workflow, and the edit that mended it: undone, it gives the wrong one. A test checks both. */
export interface Example {
  /** For a format other than Markdown: the name of the file, all of which is `workflow`. */
  file?: string;
  /** That file is a runtime module. */
  isRuntime?: true;
  frontmatter?: string;
  workflow: string;
  fix: [wrong: string, right: string];
  /** Files beside the workflow, which is `skill.md`. */
  files?: Record<string, string>;
}

export interface Definition<Details> {
  severity: Severity;
  /** For `wfc explain` and the docs. */
  explanation: string;
  describe(details: Details): { message: string; help: string };
  example: Example;
  /** `check` passes the workflow, and only `build` reports this. */
  onlyInBuild?: true;
  /** And only for this target. */
  target?: string;
  /** Only `import` reports this, and the example needs these options. */
  onlyInImport?: { to: string; lossy?: true };
}

export const define = <Details = void>(definition: Definition<Details>) => definition;

const MOST_LISTED = 12;

export function listOf(names: Iterable<string>, conjunction = "and"): string {
  const every = [...names];
  const all = every.slice(0, MOST_LISTED).map((name) => `\`${name}\``);
  if (every.length > all.length) return `${all.join(", ")} ${conjunction} ${every.length - all.length} more`;
  return all.length > 1 ? `${all.slice(0, -1).join(", ")} ${conjunction} ${all.at(-1)}` : all.join("");
}

/** Help that offers what the author may have meant. */
export const suggestion = (...meant: string[]): string => `Did you mean ${listOf(meant, "or")}?`;

/** Help for a name that is not among `known`: the nearest one, or else all of them. */
export function suggest(name: string, known: Iterable<string>, whenNone = ""): string {
  const names = [...known];
  const best = nearest(name, names);
  if (best !== undefined) return suggestion(best);
  return names.length > 0 ? `Use ${names.length > 1 ? "one of " : ""}${listOf(names, "or")}.` : whenNone;
}

export const commandStep = (id: string, command: string, ...more: string[]) =>
  [`step ${id} type=cli {`, `  command: ${JSON.stringify(command)}`, ...more.map((line) => `  ${line}`), "}"].join(
    "\n",
  );

export const lines = (...parts: string[]) => parts.join("\n");
