import type { RunResult } from "../api.js";
import { JournalError, messageOf, Refusal, StepError, Stopped, Waiting } from "../errors.js";
import type { Workflow } from "../workflow.js";
import { killBackground } from "./leftovers.js";
import { Scope } from "./scope.js";
import type { Session } from "./session.js";

export type Ending<Outputs> = Omit<RunResult<Outputs>, "run_id">;

/** Runs the program from the top, and records how it ends. */
export async function runToEnd<Inputs, Outputs>(
  workflow: Workflow<Inputs, Outputs>,
  inputs: Inputs,
  session: Session,
  signal: AbortSignal | undefined,
): Promise<Ending<Outputs>> {
  const stop = () => session.controller.abort(new Stopped());
  if (signal?.aborted) stop();
  signal?.addEventListener("abort", stop);
  const reached = await runBody(workflow, inputs, session).finally(() => signal?.removeEventListener("abort", stop));
  const ending = await closeRun(session, reached);
  // A run that waits for nobody has gone as far as its host wanted.
  session.progress.summarize(ending.waiting?.length === 0 ? "success" : ending.status);
  return ending;
}

/** Rejects only with a `Refusal`. */
export async function runBody<Inputs, Outputs>(
  workflow: Workflow<Inputs, Outputs>,
  inputs: Inputs,
  session: Session,
): Promise<Ending<Outputs>> {
  const { journal, progress, controller } = session;
  const { history } = journal;
  const { budget } = workflow.meta;
  const scope = new Scope(session, {
    path: "",
    signal: controller.signal,
    budgets: [{ path: "", ...budget, maxUsd: history.budgetUsd ?? budget?.maxUsd }],
    since: history.failedAt,
    latest: 0,
    absorbsFailure: false,
    counted: false,
  });

  try {
    for (const facility of session.facilities) await facility.open?.(session);
    return { status: "success", outputs: await workflow.body(scope, inputs) };
  } catch (error) {
    if (error instanceof Refusal) {
      // If nothing has happened yet, the journal stays as it was.
      if (journal.isTouched) journal.sync();
      throw error;
    }
    return endingAfter(error, session);
  } finally {
    progress.close();
  }
}

/** Records the ending and tidies up. Gives another ending if it cannot be recorded. */
export async function closeRun<Outputs>(session: Session, reached: Ending<Outputs>): Promise<Ending<Outputs>> {
  const { journal, progress } = session;
  const { history } = journal;
  let ending = reached;
  if (ending.status !== "success" && !ending.waiting) await killBackground(session);
  try {
    journal.append({ type: "end", ...ending, at: Date.now(), outputs: journal.pack(ending.outputs ?? undefined) });
    journal.sync();
  } catch (error) {
    if (ending.error?.name !== "JournalError") ending = endingAfter(error, session);
  }
  if (ending.status === "success") {
    for (const path of history.answers.keys()) progress.notice(`The answer for ${path} was not used.`);
  }
  for (const facility of session.facilities.toReversed()) {
    try {
      await facility.close?.(session, ending.status);
    } catch (error) {
      progress.notice(`Could not tidy up: ${messageOf(error)}`);
    }
  }
  return ending;
}

function endingAfter(error: unknown, { environment }: Session): Ending<never> {
  if (error instanceof Waiting) return { status: "halted_on_input", outputs: null, waiting: error.questions };
  if (error instanceof Stopped) return { status: "canceled", outputs: null };
  if (error instanceof JournalError) {
    const { name, message, step } = error;
    return { status: "halted_on_error", outputs: null, error: { name, message, reason: "worker_error", step } };
  }
  const { failure } = StepError.from(error);
  if (failure.step !== undefined) return { status: "halted_on_error", outputs: null, error: failure };
  return {
    status: "failed",
    outputs: null,
    error: { ...failure, message: environment.secrets.redact(failure.message) },
  };
}
