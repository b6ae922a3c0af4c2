import { existsSync } from "node:fs";
import type { RunOptions, RunResult } from "../api.js";
import { Environment } from "../environment.js";
import { JournalError, Refusal, StepError, Stopped, Waiting } from "../errors.js";
import { History } from "../journal/history.js";
import { Journal } from "../journal/journal.js";
import { Payloads } from "../journal/payloads.js";
import { FORMAT_VERSION } from "../journal/records.js";
import * as runs from "../journal/runs.js";
import { patternOf } from "../paths.js";
import type { Display } from "../progress/display.js";
import { Progress } from "../progress/progress.js";
import type { Meta, Workflow } from "../workflow.js";
import { admitEdits, admitEnvironment, admitInputs, admitRecordedInputs } from "./admission.js";
import { Answers, type Asker, vetAnswers } from "./answers.js";
import { sharedController } from "./deadline.js";
import { killLeftovers } from "./recovery.js";
import { Scope } from "./scope.js";
import type { Donor, Session } from "./session.js";

/** The person watching, if there is one. */
export interface Audience {
  display?: Display;
  verbose?: boolean;
  asker?: Asker;
}

type Ending<Outputs> = Omit<RunResult<Outputs>, "run_id">;

/** Starts or continues a run. Rejects with a `Refusal` if it cannot. */
export async function execute<Inputs, Outputs>(
  workflow: Workflow<Inputs, Outputs>,
  given: unknown,
  options: RunOptions = {},
  audience: Audience = {},
): Promise<RunResult<Outputs>> {
  const { meta } = workflow;
  const environment = new Environment(meta);
  try {
    const { id, folder } = locateRun(meta, options);
    const donor = openDonor(options, environment);
    // A run that is refused leaves no folder behind.
    if (!existsSync(runs.journalFile(folder))) {
      admitInputs(meta, given ?? {});
      admit(meta, options, environment, { history: new History(), unpack: (packed) => packed });
    }
    const journal = await Journal.open(folder, environment.secrets);
    try {
      const inputs = inputsOf(meta, id, journal, given, options);
      const { end } = journal.history;
      if (end?.status === "success" && !options.rerun?.length) {
        vetAnswers(answersIn(options), meta, {
          history: journal.history,
          unpack: (packed) => journal.unpack(packed),
          rerun: new Set(),
        });
        audience.display?.print(`The run ${id} has already finished.`);
        return { run_id: id, status: "success", outputs: journal.unpack(end.outputs) as Outputs };
      }
      admit(meta, options, environment, journal);
      await killLeftovers(journal.history);
      const session = openSession(meta, inputs, options, audience, { id, journal, environment, donor });
      return { run_id: id, ...(await runToEnd(workflow, inputs as Inputs, session, options)) };
    } finally {
      journal.close();
    }
  } catch (error) {
    // A refusal may quote what it refuses.
    throw error instanceof Refusal || error instanceof JournalError
      ? new Refusal(environment.secrets.redact(error.message))
      : error;
  }
}

function locateRun(meta: Meta, { resume, runId, runsDir = runs.DEFAULT_RUNS_FOLDER }: RunOptions) {
  if (resume === undefined) {
    const id = runId ?? runs.newRunId();
    return { id, folder: runs.runFolder(runsDir, id) };
  }
  if (runId !== undefined && resume !== true && resume !== runId)
    throw new Refusal("--resume and --run-id name different runs.");
  const id = resume === true ? (runId ?? runs.latestUnfinishedRun(runsDir, meta.name)) : resume;
  return { id, folder: runs.existingRunFolder(runsDir, id) };
}

function openDonor(
  { reuseFrom, runsDir = runs.DEFAULT_RUNS_FOLDER }: RunOptions,
  { secrets }: Environment,
): Donor | undefined {
  if (reuseFrom === undefined) return undefined;
  const folder = runs.existingRunFolder(runsDir, reuseFrom);
  const history = runs.readHistory(folder);
  for (const name of history.secrets) secrets.reveal({ form: "secret", name });
  const payloads = new Payloads(folder, secrets);
  return { history, unpack: (packed) => payloads.unpack(packed) };
}

function inputsOf(
  meta: Meta,
  id: string,
  journal: Journal,
  given: unknown,
  options: RunOptions,
): Record<string, unknown> {
  const { header } = journal.history;
  if (!header) return admitInputs(meta, given ?? {});
  if (header.workflow !== meta.name) throw new Refusal(`The run ${id} belongs to the workflow ${header.workflow}.`);
  // `--run-id` repeats a whole command line, where leaving an input out means its default.
  const isWhole =
    options.resume === undefined && (given !== undefined || meta.inputs.every((input) => !input.required));
  const absent = Object.fromEntries(meta.inputs.map(({ name }) => [name, undefined]));
  const claimed = isWhole ? { ...absent, ...admitInputs(meta, given ?? {}) } : given;
  return admitRecordedInputs(meta, id, journal.unpack(header.inputs), claimed);
}

const answersIn = (options: RunOptions) => new Map(Object.entries(options.answers ?? {}));

function dollarLimit(meta: Meta, history: History, budget: number | undefined): number | undefined {
  return budget ?? history.opens.findLast((open) => open.budget_usd !== undefined)?.budget_usd ?? meta.budget?.maxUsd;
}

function admit(meta: Meta, options: RunOptions, environment: Environment, run: Donor): void {
  const { history } = run;
  const rerun = new Set(options.rerun);
  admitEnvironment(meta, environment, history, dollarLimit(meta, history, options.budget));
  vetAnswers(answersIn(options), meta, { history, unpack: (packed) => run.unpack(packed), rerun });
  admitEdits(meta, history, rerun, new Set(options.keep));
}

function openSession(
  meta: Meta,
  inputs: unknown,
  options: RunOptions,
  { display, verbose, asker }: Audience,
  run: Pick<Session, "id" | "journal" | "environment" | "donor">,
): Session {
  const { journal, environment } = run;
  const { history } = journal;
  const progress = new Progress(display, history, environment.secrets, verbose);
  const given = answersIn(options);
  const answers = new Answers(given, journal, environment.secrets, progress, asker);
  const forGates = [...given].filter(([path]) => meta.gates?.some((gate) => gate.path === patternOf(path)));
  const [at, mark] = [Date.now(), runs.randomWord() + runs.randomWord()];
  if (!history.header) {
    journal.append({ type: "run", version: FORMAT_VERSION, workflow: meta.name, at, inputs: journal.pack(inputs) });
  }
  const carried = forGates.length > 0 ? journal.pack(Object.fromEntries(forGates)) : undefined;
  journal.append({ type: "open", at, mark, answers: carried, budget_usd: options.budget });
  journal.flush();
  const [rerun, keep] = [new Set(options.rerun), new Set(options.keep)];
  return { ...run, progress, answers, mark, openedAt: history.lines, rerun, keep, yieldedAt: at };
}

async function runToEnd<Inputs, Outputs>(
  workflow: Workflow<Inputs, Outputs>,
  inputs: Inputs,
  session: Session,
  { signal, budget }: RunOptions,
): Promise<Ending<Outputs>> {
  const { journal, progress } = session;
  const { history } = journal;
  const controller = sharedController();
  const stop = () => controller.abort(new Stopped("The run was stopped."));
  if (signal?.aborted) stop();
  signal?.addEventListener("abort", stop);
  const budgets = [{ path: "", ...workflow.meta.budget, maxUsd: dollarLimit(workflow.meta, history, budget) }];
  const frame = { path: "", signal: controller.signal, budgets, since: history.failedAt, latest: 0 };

  let ending: Ending<Outputs>;
  try {
    const scope = new Scope(session, { ...frame, absorbsFailure: false, counted: false });
    ending = { status: "success", outputs: await workflow.body(scope, inputs) };
  } catch (error) {
    if (!(error instanceof Waiting)) await killOwnProcesses(session);
    if (error instanceof Refusal) {
      progress.close();
      journal.sync();
      throw error;
    }
    ending = endingAfter(error, session);
  } finally {
    signal?.removeEventListener("abort", stop);
  }
  try {
    const { status, outputs, error } = ending;
    journal.append({ type: "end", status, at: Date.now(), outputs: journal.pack(outputs ?? undefined), error });
    journal.sync();
  } catch (error) {
    if (ending.error?.name !== "JournalError") ending = endingAfter(error, session);
  }
  if (ending.status === "success") {
    for (const path of session.answers.unusedPaths) progress.notice(`The answer for ${path} was not used.`);
  }
  progress.summarize(ending.status);
  return ending;
}

function endingAfter(error: unknown, { journal, environment }: Session): Ending<never> {
  if (error instanceof Waiting)
    return { status: "halted_on_input", outputs: null, waiting: [...journal.history.waiting.values()] };
  if (error instanceof Stopped) return { status: "canceled", outputs: null };
  if (error instanceof JournalError) {
    return {
      status: "halted_on_error",
      outputs: null,
      error: { name: error.name, message: error.message, reason: "worker_error" },
    };
  }
  const { failure } = StepError.from(error);
  if (failure.step !== undefined) return { status: "halted_on_error", outputs: null, error: failure };
  return {
    status: "failed",
    outputs: null,
    error: { ...failure, message: environment.secrets.redact(failure.message) },
  };
}

/** Finished steps may have left something in the background, in this process or in an earlier one. */
async function killOwnProcesses({ journal: { history } }: Session): Promise<void> {
  const leaders = [...history.steps.values()].flatMap((past) => past.processes);
  if (leaders.length === 0) return;
  const { killFamily } = await import("../processes/kill.js");
  await Promise.all(history.opens.map(({ mark }, index) => killFamily({ mark, leaders: index === 0 ? leaders : [] })));
}
