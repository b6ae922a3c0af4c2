import type { Action, StepOptions } from "../engine/action.js";
import { Scope } from "../engine/scope.js";
import { Step } from "../engine/step.js";
import { Refusal } from "../errors.js";
import { shellQuote } from "../shell-quote.js";
import { checkOf, type Predicate, verdictOn } from "./gates.js";
import type { Lane } from "./lanes.js";
import type { NamedGate } from "./types.js";

/** What a call on `f` asks of the engine. The journal keeps a `Kept`, and the flow's code gets a `Value`. */
export interface Call<Kept, Value> {
  lane?: Lane;
  action: Action<Kept> & { inputs: object };
  options?: StepOptions<Kept>;
  value(kept: Kept): Value;
  /** What a named gate's path leads into, where that is not `kept`. */
  output?(kept: Kept): unknown;
}

export interface Site<Value> {
  scope: Scope;
  id: string;
  gate?: NamedGate;
  predicate?: Predicate<Value>;
  /** The flow's input. */
  input: unknown;
  /** The flow's code has caught a failure, which a resume may not meet again. */
  followsFailure: boolean;
}

const FOLLOWS_FAILURE = "follows a failure";

/** The id of the last step that a call makes. */
export const lastIdOf = ({ id, predicate }: Pick<Site<never>, "id"> & { predicate?: unknown }): string =>
  predicate ? `${id}.gate` : id;

/** For steps that spend nothing, since the last one that does may cross the budget. */
export const unmetered = ({ session, frame, position }: Scope): Scope =>
  new Scope(session, { ...frame, parent: frame, budgets: [] }, position);

/** Makes a call as a step, with its gate. */
export async function makeCall<Kept, Value>(call: Call<Kept, Value>, site: Site<Value>): Promise<Value> {
  const { scope, id, gate, predicate } = site;
  const action = actionOf(call, site);
  const options = { ...call.options };
  if (gate) {
    const output = call.output ?? ((kept) => kept);
    options.verify = (kept) => [...(call.options?.verify?.(kept) ?? []), checkOf(gate, output(kept), site.input)];
  }
  refuseConflict(new Step(scope, scope.pathOf(id), action, options, false));
  const value = call.value((await scope.step(id, () => action, options)).value);
  if (predicate) await unmetered(scope).step(lastIdOf(site), () => verdictOn(value, predicate));
  return value;
}

function actionOf<Kept, Value>({ action }: Call<Kept, Value>, { gate, followsFailure }: Site<Value>): Action<Kept> {
  const inputs = { ...action.inputs, gate };
  if (!followsFailure || !("perform" in action)) return { ...action, inputs };
  return {
    ...action,
    inputs,
    perform(attempt) {
      attempt.remember(FOLLOWS_FAILURE, true);
      return action.perform(attempt);
    },
  };
}

/**
 * An id is only a position, so other work under a finished one means that the flow has left its earlier path,
 * and may be about to repeat an effect. A path that handled a failure is meant to be left.
 */
function refuseConflict<T>(step: Step<T>): void {
  const { past, path } = step;
  if (!past || step.standingFinish?.status !== "success" || step.matches(past)) return;
  if (step.isKept || past.notes?.has(FOLLOWS_FAILURE) || "enter" in step.action) return;
  const quoted = shellQuote(path);
  throw new Refusal(
    `[run_admission_conflict] ${path} has already run, and the flow now asks for something else under that id.\n` +
      "The flow was edited, or it depends on a value that no step gave it, such as the time.\n" +
      `Pass --rerun ${quoted} to run it again, or --keep ${quoted} to keep its result.`,
  );
}
