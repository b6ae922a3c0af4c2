// Makes a fixture of a run's journal.
import type { RunResult } from "../../../runtime-lib/api.js";
import type { Recorded, StepHistory } from "../../../runtime-lib/journal/history.js";
import type { FinishRecord } from "../../../runtime-lib/journal/records.js";
import { readHistory } from "../../../runtime-lib/journal/runs.js";
import { field, mapStrings } from "../../../runtime-lib/values.js";
import { redactedPayloads } from "../../support/redacted-payloads.js";
import { onlyComputes } from "../simulation.js";
import type { StepTable } from "../step-table.js";
import type { Section } from "./fixture.js";
import { sectionOf } from "./mocks.js";

/** A text as a fixture has it, whichever folder the run was in. */
export const withoutRunFolder = (text: string, folder: string): string => text.replaceAll(folder, "<run.dir>");

export function recordFixture(
  { run_id, status }: RunResult<unknown>,
  folder: string,
  stepTable: StepTable | undefined,
): string {
  const payloads = redactedPayloads(folder);
  const run: Recorded = {
    history: readHistory(folder),
    unpack: (packed) => mapStrings(payloads.unpack(packed), (text) => withoutRunFolder(text, folder)),
  };
  const { header, steps, reads, end } = run.history;
  const mocks: Record<Section | "files", Record<string, unknown>> = {
    tools: {},
    llm: {},
    cli: {},
    agent: {},
    files: {},
  };
  const answers: Record<string, unknown> = {};
  for (const [path, past] of steps) {
    const place = stepTable?.at(path);
    const section = sectionOf(past.start.kind, place);
    if (!past.finish) continue;
    if (section && !onlyComputes(past.start, place)) mocks[section][path] = mockOf(past, past.finish, run);
    if (past.start.kind === "gate") answers[path] = answerOf(past.finish, run);
  }
  for (const [path, files] of reads)
    mocks.files[path] = Object.fromEntries([...files].map(([name, content]) => [name, run.unpack(content)]));

  const fixture = {
    inputs: run.unpack(header?.inputs),
    env: run.unpack(header?.env),
    prompt_values: answers,
    mocks: Object.fromEntries(Object.entries(mocks).filter(([, byStep]) => Object.keys(byStep).length > 0)),
    expect: { status, outputs: run.unpack(end?.outputs), error: end?.error && { step: end.error.step } },
  };
  const mentionsRun = JSON.stringify(fixture).includes(run_id);
  return `${JSON.stringify({ run_id: mentionsRun ? run_id : undefined, ...fixture }, null, 2)}\n`;
}

function mockOf({ start, retried }: StepHistory, finish: FinishRecord, run: Recorded): unknown {
  const failureOf = ({ error }: FinishRecord) => ({
    $error: { name: error?.name, message: error?.cause ?? error?.message, reason: error?.reason },
  });
  // A command that was allowed to fail has its exit code in its result.
  const last = finish.error && finish.outputs === undefined ? failureOf(finish) : run.unpack(finish.outputs);
  if (!retried || finish.error) return last;
  return { $attempts: [...Array.from({ length: start.attempt - 1 }, () => failureOf(retried)), last] };
}

/** An answer that a gate rejects is kept only in the failure's message. */
function answerOf({ outputs, error }: FinishRecord, run: Recorded): unknown {
  return (
    field(run.unpack(outputs), "answer") ?? /^The answer was "(.*)"\.$/s.exec(error?.cause ?? error?.message ?? "")?.[1]
  );
}
