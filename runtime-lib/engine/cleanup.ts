import { Halt, StepError } from "../errors.js";
import { Scope } from "./scope.js";

export interface Cleanup {
  id: string;
  on: "always" | "success" | "failure";
  start(run: Scope): Promise<unknown>;
}

/**
 * Runs `main`, and then the `run_on` steps that fit how it ended. They do not run when it waits or is stopped.
 * One that fails does not keep the others from running, but fails a workflow that had succeeded.
 */
export async function withCleanup<T>(run: Scope, main: () => Promise<T>, cleanups: Cleanup[]): Promise<T> {
  const { session, frame } = run;
  const settle = async <Value>(work: () => Promise<Value>): Promise<{ value: Value } | StepError> => {
    try {
      return { value: await work() };
    } catch (error) {
      if (error instanceof Halt) throw error;
      return StepError.from(error);
    }
  };

  let ending = await settle(main);
  const failure = ending instanceof StepError ? ending : undefined;
  const endedAt = Math.max(frame.since, frame.latest);
  // Clean-up has to happen even when money or time has run out, so only stopping the run ends it.
  const { signal } = session.controller;
  const scope = new Scope(
    session,
    { ...frame, parent: frame, budgets: [], signal },
    { ...run.position, endedAt, failure },
  );
  for (const { id, on, start } of cleanups) {
    if (on === (failure ? "success" : "failure")) {
      scope.skip(id, { quietly: true });
      continue;
    }
    const result = await settle(() => start(scope));
    if (result instanceof StepError && !(ending instanceof StepError)) ending = result;
  }
  if (ending instanceof StepError) throw ending;
  return ending.value;
}
