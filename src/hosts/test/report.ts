import { diffLines } from "diff";
import { indent, printable } from "../../../runtime-lib/progress/format.js";
import type { Paint } from "../../../runtime-lib/progress/paint.js";
import type { Mismatch } from "./expectations.js";
import { hasPassed, type Verdict } from "./run-fixture.js";

/** Texts that differ in more lines than this are shown whole, since comparing them takes quadratic time. */
const MOST_EDITS = 500;
const CONTEXT_LINES = 3;
const LONGEST_CALL = 200;
const LAST_CALLS = 20;

export interface Detail {
  /** The calls of a fixture that passes too. */
  showsCalls?: boolean;
  /** Every call, and in full. */
  showsAll?: boolean;
}

export function verdictAsText(name: string, verdict: Verdict, paint: Paint, { showsCalls, showsAll }: Detail): string {
  const { faults, mismatches, calls, result } = verdict;
  const passed = hasPassed(verdict);
  const isUnexpected = mismatches.some(({ at }) => at === "status");
  const { error, waiting = [] } = (isUnexpected && result) || {};
  const shown = showsAll ? calls : calls.slice(-LAST_CALLS);
  const traces = shown.map(({ section, path, given }) => {
    const json = JSON.stringify(given) ?? "";
    return `${section} ${path} ${showsAll || json.length <= LONGEST_CALL ? json : `${json.slice(0, LONGEST_CALL)}…`}`;
  });
  if (shown.length < calls.length) traces.unshift(`${calls.length - shown.length} earlier; --verbose shows them`);
  const details = [
    ...faults.map(printable),
    ...(error ? [printable(`${error.step ?? "The workflow"} failed: ${error.message}`)] : []),
    ...waiting.map(({ path }) => printable(`${path} waits for an answer. Add it to prompt_values.`)),
    // The outputs of a run that ended in another way would only say that again.
    ...(isUnexpected ? mismatches.filter(({ at }) => !at.startsWith("outputs")) : mismatches).map((one) =>
      diffOf(one, paint),
    ),
    ...((showsCalls || !passed) && traces.length > 0
      ? [paint("dim", printable(`Calls:\n${indent(traces.join("\n"))}`))]
      : []),
  ];
  return [`${passed ? paint("green", "✓") : paint("red", "✗")} ${printable(name)}`, ...details.map(indent)].join("\n");
}

function diffOf({ at, expected, actual }: Mismatch, paint: Paint): string {
  const areTexts = [expected, actual].every((value) => typeof value === "string" && value.includes("\n"));
  const spell = (value: unknown) => `${areTexts ? value : (JSON.stringify(value, null, 2) ?? "(nothing)")}\n`;
  const [before, after] = [spell(expected), spell(actual)];
  const changes = diffLines(before, after, { maxEditLength: MOST_EDITS }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  const lines = changes.flatMap(({ value, added, removed }) => {
    const own = printable(value).split("\n").slice(0, -1);
    if (added || removed) return own.map((line) => (added ? paint("red", `+ ${line}`) : paint("green", `- ${line}`)));
    const kept =
      own.length > 2 * CONTEXT_LINES + 1 ? [...own.slice(0, CONTEXT_LINES), "…", ...own.slice(-CONTEXT_LINES)] : own;
    return kept.map((line) => `  ${line}`);
  });
  return `${printable(`expect.${at}`)} ${paint("dim", "(- expected, + actual)")}\n${indent(lines.join("\n"))}`;
}
