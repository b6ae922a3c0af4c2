// The statements for a step: its policy around its action, and the variables that take its outcome.

import type { Expression } from "../../ir/expressions.js";
import { itemOf } from "../../ir/members.js";
import { ANY, arrayOf } from "../../ir/types.js";
import { failsByJump, heedsRejection, isTolerant, keepsResult, skipConditions } from "../../ir/walk.js";
import type { FanOut, Step } from "../../ir/workflow.js";
import { array, arrow, block, call, literal, object, objectUnlessEmpty, optionalLiteral } from "./code.js";
import type { Emitter } from "./emitter.js";
import { factsOf, hasNull } from "./expressions/facts.js";
import { emitCondition, emitConditional } from "./expressions/operators.js";
import { rehearsedSetting } from "./expressions/rehearsal.js";
import { emitCommand, emitText } from "./expressions/texts.js";
import { emitAs, emitCount, emitNeeded } from "./expressions/values.js";
import { emitGroup } from "./groups.js";
import { revisionOf } from "./revision.js";
import { emitTask } from "./tasks.js";
import type { Variable } from "./variables.js";
import { emitVerification } from "./verifications.js";

/** The method of `run` that starts a step. They differ in what a failure does. */
type Method = "step" | "tolerate" | "settle";
type Options = Record<string, string | undefined>;

/** The statement for a step in a sequence. */
export function emitStep(outer: Emitter, step: Step): string {
  const emitter = { ...outer, reader: step.id };
  const variables = emitter.variables.of(step);
  const constant = variables.find(({ isHoisted }) => !isHoisted);
  const hoisted = variables.filter(({ isHoisted }) => isHoisted);
  const statement = `${constant ? `const ${constant.name} = ` : ""}${emitOutcome(emitter, step, hoisted)};`;
  const { whole: skipIf } = skipConditions(step);
  if (!skipIf) return statement;
  return `if (${emitCondition(emitter, skipIf)}) ${block([`${emitSkip(step)};`])} else ${block([statement])}`;
}

/** The statement for a step that can only fail. TypeScript has to be shown that nothing follows it. */
export function emitFailingStep(outer: Emitter, step: Step): string {
  const emitter = { ...outer, reader: step.id };
  const hoisted = emitter.variables.of(step).filter(({ isHoisted }) => isHoisted);
  return `throw ${call(emitter.module.use("errorOf"), assigned(hoisted, emitRun(emitter, step, "settle")))};`;
}

/** A function that runs the step and gives its outcome, for a parallel group or a clean-up. */
export function emitStepFunction(outer: Emitter, step: Step): string {
  const emitter = { ...outer, reader: step.id };
  const outcome = `(${emitOutcome(emitter, step, emitter.variables.of(step))})`;
  const { whole: skipIf } = skipConditions(step);
  return `async ${arrow("run", skipIf ? emitConditional(emitter, skipIf, emitSkip(step), outcome) : outcome)}`;
}

/** A tool that only a flag switches on is not worth a line when the flag is off. */
function emitSkip({ id, kind, skipIf }: Step): string {
  const isOptIn = kind === "tool" && skipIf?.kind === "not" && isFlag(skipIf.operand);
  return call("run.skip", literal(id), isOptIn ? literal({ quietly: true }) : undefined);
}

function isFlag(condition: Expression): boolean {
  if (condition.kind === "binary")
    return condition.operator === "or" && [condition.left, condition.right].every(isFlag);
  return condition.kind === "member" && condition.object.kind === "variable" && condition.object.name === "inputs";
}

const assigned = (targets: Variable[], promise: string) =>
  [...targets.map(({ name }) => name), `await ${promise}`].join(" = ");

/** Runs the step and stores its outcome in `targets`. A failure that is read later is stored before it is thrown. */
function emitOutcome(emitter: Emitter, step: Step, targets: Variable[]): string {
  if (emitter.variables.mustSettle(step))
    return call(emitter.module.use("raise"), assigned(targets, emitRun(emitter, step, "settle")));
  return assigned(targets, emitRun(emitter, step, isTolerant(step) ? "tolerate" : "step"));
}

function emitRun(emitter: Emitter, step: Step, method: Method): string {
  const callee = `run.${method}<${emitter.typeOf(step)}>`;
  const budget = optionalLiteral(step.budget);
  if (step.fanOut) return emitStart(emitter, callee, step, emitFanOut(emitter, step, step.fanOut), { budget });
  const options = {
    ...emitOptions(emitter, step),
    budget,
    keepsResult: keepsResult(step) ? "true" : undefined,
    heedsRejection: heedsRejection(step) ? "true" : undefined,
  };
  return emitStart(emitter, callee, step, emitAction(emitter, step), options);
}

function emitStart({ module }: Emitter, callee: string, { id }: Step, action: string, options: Options): string {
  return call(callee, literal(id), module.deferred(action), objectUnlessEmpty(options));
}

function emitAction(emitter: Emitter, step: Step): string {
  return "steps" in step ? emitGroup(emitter, step) : emitTask(emitter, step);
}

function emitFanOut(outer: Emitter, step: Step, { items, concurrency, key }: FanOut): string {
  const { module } = outer;
  const itemType = itemOf(factsOf(outer, items).type) ?? ANY;
  const emitter = { ...outer, nullableItem: hasNull(itemType) };
  const callee = `run.${step.allowFailure ? "tolerate" : "step"}<${outer.ownTypeOf(step)}>`;
  const start = emitStart(emitter, callee, step, emitAction(emitter, step), emitOptions(emitter, step));
  const { item: skipIf } = skipConditions(step);
  const settings = {
    concurrency: concurrency && emitCount(outer, concurrency),
    key: key && arrow("item, index", emitNeeded(emitter, key)),
  };
  return call(
    `${module.use("each")}<${module.type(`${step.id} item`, itemType)}, ${outer.typeOf(step)}>`,
    rehearsedSetting(outer, items, emitAs(outer, items, { type: arrayOf(itemType) }), "list"),
    object(settings),
    skipIf
      ? `async ${arrow("run, item, index", emitConditional(emitter, skipIf, emitSkip(step), start))}`
      : arrow("run, item, index", start),
  );
}

/** The runtime's `StepOptions`, as far as they concern one item of a fan-out. */
function emitOptions(emitter: Emitter, step: Step): Options {
  const { doneIf, verify, failMessage } = step;
  const hook = (when: "before" | "after") => {
    const command = step[when];
    return command && arrow("", call(emitter.module.use("hook"), literal(when), object(emitCommand(emitter, command))));
  };
  return {
    revision: optionalLiteral(revisionOf(step)),
    retry: optionalLiteral(step.retry),
    retryOn: optionalLiteral(step.retryOn),
    retryDelayMs: optionalLiteral(step.retryDelayMs),
    backoff: optionalLiteral(step.backoff),
    timeoutMs: optionalLiteral(step.timeoutMs),
    cache: optionalLiteral(step.cache),
    rerun: optionalLiteral(step.rerun),
    // A reset is the task's own affair. To the engine, the step is one that may be retried.
    recovery: optionalLiteral(step.recovery === "reset" ? "retry" : step.recovery),
    before: hook("before"),
    after: hook("after"),
    doneIf: doneIf && arrow("", call(emitter.module.use("probe"), object(emitCommand(emitter, doneIf)))),
    resultUnused: doneIf && !emitter.variables.isRead(step) ? "true" : undefined,
    verify: verify && arrow("result", array(verify.map((check) => emitVerification(emitter, check)))),
    failMessage: failMessage && !failsByJump(step) ? arrow("", emitText(emitter, failMessage)) : undefined,
  };
}
