// Compares a run with what its fixture expects.
import type { RunResult } from "../../../runtime-lib/api.js";
import type { Recorded } from "../../../runtime-lib/journal/history.js";
import { equal, field, isRecord } from "../../../runtime-lib/values.js";
import { nameOf, type StepTable } from "../step-table.js";
import { type Fixture, spellingsOf } from "./fixture.js";
import type { Call } from "./mocks.js";

export interface Mismatch {
  /** Its place under `expect`. */
  at: string;
  expected: unknown;
  actual: unknown;
}

export interface Observed {
  result: RunResult<unknown>;
  run: Recorded;
  calls: Call[];
}

export function mismatchesOf(
  { status, outputs, error, steps = {}, calls = {} }: NonNullable<Fixture["expect"]>,
  observed: Observed,
  stepTable: StepTable | undefined,
): Mismatch[] {
  const { result, run } = observed;
  const expectsFailure = error !== undefined || Object.values(steps).some((step) => field(step, "status") === "failed");
  const isMeant = (key: string, path: string) =>
    key === path || key === nameOf(path) || (!stepTable?.at(key) && key === stepTable?.at(path)?.step.id);
  const paths = [...run.history.steps.keys()];
  return [
    ...compare("status", status ?? (expectsFailure ? undefined : "success"), result.status),
    ...compare("outputs", outputs, result.outputs),
    ...compare("error", error, result.error),
    ...Object.entries(steps).flatMap(([key, expected]) => {
      const path = run.history.steps.has(key) ? key : paths.findLast((path) => isMeant(key, path));
      return compare(`steps.${key}`, expected, stepAt(path, run));
    }),
    ...Object.entries(calls).flatMap(([list, byKey]) =>
      Object.entries(byKey ?? {}).flatMap(([key, expected]) => {
        const made = observed.calls.filter(({ section, path, tool }) =>
          list === "tools_by_name"
            ? tool === key
            : spellingsOf(section).some((name) => name === list) && isMeant(key, path),
        );
        return compareCalls(
          `calls.${list}.${key}`,
          expected,
          made.map(({ given }) => given),
        );
      }),
    ),
  ];
}

function stepAt(path: string | undefined, { history, unpack }: Recorded): unknown {
  const { start, finish } = (path !== undefined && history.steps.get(path)) || {};
  if (!start) return { status: "skipped", attempts: 0 };
  const { status = "waiting", outputs, error } = finish ?? {};
  return { status, attempts: start.attempt, inputs: unpack(start.inputs), outputs: unpack(outputs), error };
}

/** An object matches on the keys that it gives. Arrays and all else match exactly. */
function compare(at: string, expected: unknown, actual: unknown): Mismatch[] {
  if (expected === undefined) return [];
  if (!isRecord(expected) || !isRecord(actual)) return equal(expected, actual) ? [] : [{ at, expected, actual }];
  return Object.entries(expected).flatMap(([key, value]) => compare(`${at}.${key}`, value, field(actual, key)));
}

/** There must be as many calls, and each matches as an object does. */
function compareCalls(at: string, expected: unknown, actual: unknown[]): Mismatch[] {
  if (!Array.isArray(expected) || expected.length !== actual.length) return [{ at, expected, actual }];
  return expected.flatMap((call, index) => compare(`${at}[${index}]`, call, actual[index]));
}
