import type { RunResult } from "../../../runtime-lib/api.js";
import type { Packed } from "../../../runtime-lib/journal/records.js";
import type { Controls } from "../../../runtime-lib/script/controls.js";
import { mapStrings } from "../../../runtime-lib/values.js";
import { simulate } from "../simulation.js";
import type { StepTable } from "../step-table.js";
import type { Coverage } from "./coverage.js";
import { type Mismatch, mismatchesOf } from "./expectations.js";
import type { Fixture } from "./fixture.js";
import { type Call, Mocks } from "./mocks.js";
import { withoutRunFolder } from "./record.js";

export interface Verdict {
  /** What kept the run from being a test: a missing mock, or bad inputs. */
  faults: string[];
  mismatches: Mismatch[];
  calls: Call[];
  result?: RunResult<unknown>;
}

export interface Bench {
  controls: Controls;
  stepTable?: StepTable;
  coverage?: Coverage;
  allowCommands?: boolean;
  /** Where to keep the runs. Without it, none is kept. */
  runsDir?: string;
}

export const hasPassed = ({ faults, mismatches }: Verdict): boolean => faults.length + mismatches.length === 0;

export async function runFixture(fixture: Fixture, bench: Bench): Promise<Verdict> {
  const { controls, stepTable, coverage, allowCommands = false, runsDir } = bench;
  const host = new Mocks(fixture.mocks, stepTable, controls.errors, allowCommands);
  const { calls, faults, controller } = host;
  // Under a fixed ID, a kept run would be continued by the next test, and not made again.
  const runId = runsDir === undefined ? fixture.run_id : undefined;
  const options = { runId, runsDir, env: fixture.env, answers: fixture.prompt_values, signal: controller.signal };
  try {
    return await simulate(
      controls,
      stepTable,
      { host, inputs: fixture.inputs, options },
      (result, { journal, environment }) => {
        coverage?.add(journal);
        // A recorded fixture has the names of secrets in place of their values, and the ID of the run that made it.
        const { run_id } = result;
        const asRecorded = (text: string) =>
          withoutRunFolder(text, journal.folder).replaceAll(run_id, fixture.run_id ?? run_id);
        const redacted = <T>(value: T) => mapStrings(environment.secrets.redactValue(value), asRecorded) as T;
        const run = { history: journal.history, unpack: (packed: Packed) => redacted(journal.unpack(packed)) };
        const observed = { result: { ...redacted(result), run_id }, calls: redacted(calls) };
        const mismatches = faults.length > 0 ? [] : mismatchesOf(fixture.expect ?? {}, { ...observed, run }, stepTable);
        return { faults, mismatches, ...observed };
      },
    );
  } catch (error) {
    if (error instanceof controls.errors.Refusal) return { faults: [error.message], mismatches: [], calls };
    throw error;
  }
}
