// One attempt of a step, made by the engine's own code: the hooks, the work, the checks and the timeout.
import { setTimeout as sleep } from "node:timers/promises";
import { activityInfo, cancellationSignal, getClient } from "@temporalio/activity";
import type { Attempt, Check, Hook, StepOptions, Task } from "../../engine/action.js";
import { performAttempt } from "../../engine/run-task.js";
import { Scope } from "../../engine/scope.js";
import { Step } from "../../engine/step.js";
import { Halt, JournalError, messageOf, Refusal, StepError, Stopped, Waiting } from "../../errors.js";
import type { WorkflowPayloads } from "../payloads.js";
import type { Checks, Order, ResultOf, Verdict } from "../protocol.js";
import { follow, type Recipe } from "../recipes.js";
import { joinSession } from "../session.js";
import { AttemptJournal } from "./attempt-journal.js";
import { writeResultFiles } from "./files.js";
import type { Visit } from "./site.js";
import "../errands.js";

/** A query fails while the worker that had the workflow in memory is gone and Temporal has yet to notice. */
const QUERY_TRIES = 10;

export async function makeAttempt(visit: Visit, order: Order): Promise<ResultOf<"attempt">> {
  const { id, folder, environment, payloads } = visit;
  const { path, budgets, counted } = order;
  const { before, after, hasChecks, ...limits } = order.options;
  const journal = new AttemptJournal(folder, payloads, order);
  // As a failure of the activity, so that what the first go has left is salvaged.
  if (order.isGuarded && !journal.claim()) throw new Error("it had been begun already");
  const lines: string[] = [];
  const session = joinSession(order.terms, {
    ...{ id, journal, environment },
    host: { checksOf: (result, attempt) => checksOf(visit, result, attempt) },
    given: new Map(order.given === undefined ? [] : [[path, payloads.unpack(order.given)]]),
    print: (line) => lines.push(String(payloads.pack(line))),
  });
  const { controller } = session;
  const stop = () => controller.abort(new Stopped("its worker has stopped it"));
  cancellationSignal().addEventListener("abort", stop);
  if (cancellationSignal().aborted) stop();

  const hook = (recipe: Recipe) => (recipe === undefined ? undefined : () => follow<Hook>(recipe, payloads.resolve));
  const options: StepOptions<unknown> = {
    ...limits,
    before: hook(before),
    after: hook(after),
    verify: hasChecks ? () => [] : undefined,
  };
  const frame = { path: "", signal: controller.signal, budgets, counted, since: 0, latest: 0, absorbsFailure: false };
  let verdict: Verdict;
  try {
    const task = follow<Task<unknown>>(order.task, payloads.resolve);
    const value = await performAttempt(new Step(new Scope(session, frame), path, task, options, false));
    verdict = { value: payloads.pack(value) };
  } catch (error) {
    verdict = verdictAfter(controller.signal.aborted ? controller.signal.reason : error, payloads);
  }
  return { ...verdict, records: journal.records, lines };
}

function verdictAfter(error: unknown, payloads: WorkflowPayloads): Verdict {
  const pack = <T>(value: T) => payloads.pack(value) as T;
  if (error instanceof Refusal) throw error;
  if (error instanceof Waiting)
    return {
      waiting: error.questions.map(({ path, prompt, choices }) => ({
        path,
        prompt: pack(prompt),
        choices: pack(choices),
      })),
    };
  if (error instanceof Halt) return { interruption: pack(error.message) };
  const { failure, hints } = StepError.from(error);
  const { message, cause, data } = failure;
  return {
    failure: { ...failure, message: pack(message), cause: pack(cause), data: pack(data) },
    hints: { ...hints, output: pack(hints.output) },
  };
}

/** A step's `verify` may read any variable of the program, so the workflow is asked. A query leaves no history. */
async function checksOf({ payloads }: Visit, result: unknown, attempt: Attempt): Promise<Check[]> {
  const { workflowId = "", runId } = activityInfo().workflowExecution ?? {};
  const { path, signal } = attempt;
  const client = getClient();
  const ask = () =>
    client.workflow.getHandle(workflowId, runId).query<Checks, unknown[]>("checks", path, payloads.pack(result));
  const reply = await attempt.untimed(async () => {
    for (let tried = 1; ; tried++) {
      try {
        return await client.withAbortSignal(signal, ask);
      } catch (error) {
        signal.throwIfAborted();
        if (tried === QUERY_TRIES) throw new JournalError(`its checks could not be had: ${messageOf(error)}`);
        await sleep(1000);
      }
    }
  });
  if ("refusal" in reply) throw new Refusal(reply.refusal);
  if ("failure" in reply) throw new StepError({ ...reply.failure, message: payloads.resolve(reply.failure.message) });
  writeResultFiles(attempt.run.folder, reply.files);
  return follow<Check[]>(reply.checks, payloads.resolve);
}
