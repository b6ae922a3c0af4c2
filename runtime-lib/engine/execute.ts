import { existsSync } from "node:fs";
import type { RunOptions, RunResult } from "../api.js";
import { Environment, type Variables } from "../environment.js";
import { JournalError, Refusal } from "../errors.js";
import { NO_RUN, type Recorded } from "../journal/history.js";
import { Journal } from "../journal/journal.js";
import { hasRuns, journalFile, locateRun } from "../journal/runs.js";
import type { Workflow } from "../workflow.js";
import { admit } from "./admission.js";
import { vetAnswers } from "./answer-rules.js";
import { runToEnd } from "./ending.js";
import type { Facility } from "./facility.js";
import { admitInputs, inputsOfRun } from "./inputs.js";
import { killLeftovers } from "./leftovers.js";
import { openDonor } from "./reuse.js";
import { type Audience, openSession, type Session } from "./session.js";

/** Starts or continues a run. Rejects with a `Refusal` if it cannot. */
export function execute<Inputs, Outputs>(
  workflow: Workflow<Inputs, Outputs>,
  given: unknown,
  options: RunOptions = {},
  audience: Audience = {},
): Promise<RunResult<Outputs>> {
  return takeUp(workflow, given, options, audience, async (inputs, session) => ({
    run_id: session.id,
    ...(await runToEnd(workflow, inputs, session, options.signal)),
  }));
}

/** Admits the run and holds it while `work` goes on. Of a run that has finished, it gives the result instead. */
export async function takeUp<Inputs, Outputs, Result>(
  workflow: Workflow<Inputs, Outputs>,
  given: unknown,
  requested: RunOptions,
  audience: Audience,
  work: (inputs: Inputs, session: Session) => Promise<Result>,
): Promise<Result | RunResult<Outputs>> {
  const { meta } = workflow;
  const environment = new Environment(meta, requested.env);
  const facilities = workflow.facilities?.() ?? [];
  let journal: Journal | undefined;
  try {
    const seeds = seedsFor(meta.name, requested, facilities);
    const options = seeds ? { ...requested, resume: undefined } : requested;
    const admitRun = (inputs: unknown, run: Recorded) => {
      admit(meta, options, environment, run);
      for (const facility of facilities) facility.admit?.(environment, inputs as Inputs);
    };
    const { id, folder } = locateRun(meta.name, options);
    const donor = openDonor(options, environment.secrets);
    // A run that is refused leaves no folder behind.
    if (!existsSync(journalFile(folder))) admitRun(admitInputs(meta, given), NO_RUN);
    journal = await Journal.open(folder, environment.secrets);
    audience.opened?.({ journal, secrets: environment.secrets });
    const inputs = inputsOfRun(meta, id, journal, given, options);
    const { header, end } = journal.history;
    if (end?.status === "success" && !options.rerun?.length) {
      vetAnswers(meta, options, journal, environment.secrets);
      audience.display?.print(`The run ${id} has already finished.`);
      return { run_id: id, status: "success", outputs: journal.unpack(end.outputs) as Outputs };
    }
    if (header) environment.give(journal.unpack(header.env) as Variables | undefined);
    admitRun(inputs, journal);
    await killLeftovers(journal.history);
    const session = openSession(meta, inputs, options, audience, {
      id,
      journal,
      environment,
      donor,
      facilities,
      seeds,
    });
    return await work(inputs as Inputs, session);
  } catch (error) {
    // A refusal may quote what it refuses.
    throw error instanceof Refusal || error instanceof JournalError
      ? new Refusal(environment.secrets.redact(error.message))
      : error;
  } finally {
    for (const facility of facilities) await facility.release?.(environment);
    journal?.close();
  }
}

/** A `--resume` that finds no run at all starts one from what is known to be done. */
function seedsFor(workflow: string, options: RunOptions, facilities: Facility<never>[]) {
  const seeder = facilities.find((facility) => facility.seed);
  return seeder && options.resume === true && options.runId === undefined && !hasRuns(workflow, options)
    ? seeder.seed?.()
    : undefined;
}
