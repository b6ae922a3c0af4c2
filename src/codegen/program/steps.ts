// The statements for a step: its policy around its action, and the variables that take its outcome.

import { itemOf } from "../../check/members.js";
import { ANY, arrayOf, membersOf } from "../../ir/types.js";
import { failsByJump, isTolerant, keepsResult, skipConditions } from "../../ir/walk.js";
import type { FanOut, Step } from "../../ir/workflow.js";
import { array, arrow, block, call, literal, object, objectUnlessEmpty, optionalLiteral } from "./code.js";
import type { Emitter } from "./emitter.js";
import { emitAs, emitCommand, emitCondition, emitNeeded, emitText } from "./expressions.js";
import { emitGroup } from "./groups.js";
import { revisionOf } from "./revision.js";
import { emitTask } from "./tasks.js";
import { emitVerification } from "./verifications.js";

/** `alwaysFails`: nothing follows the step, which TypeScript has to be told. */
export function emitStep(outer: Emitter, step: Step, { alwaysFails = false } = {}): string[] {
  const emitter = { ...outer, reader: step.id };
  const { variables, module } = emitter;
  const [constant] = variables.of(step).filter(({ isHoisted }) => !isHoisted);
  const hoisted = variables.of(step).filter(({ isHoisted }) => isHoisted);
  const mustSettle = alwaysFails || variables.mustSettle(step);
  const outcome = [...hoisted.map(({ name }) => name), `await ${emitRun(emitter, step, mustSettle)}`].join(" = ");
  if (alwaysFails) return [`throw ${call(module.use("errorOf"), outcome)};`];
  const statement = `${constant ? `const ${constant.name} = ` : ""}${mustSettle ? call(module.use("raise"), outcome) : outcome};`;
  const { whole } = skipConditions(step);
  return [
    whole ? `if (${emitCondition(emitter, whole)}) ${block([`${skip(step)};`])} else ${block([statement])}` : statement,
  ];
}

/** The body of a function that runs the step and gives its outcome, for a parallel group. */
export function emitStepFunction(outer: Emitter, step: Step): string {
  const emitter = { ...outer, reader: step.id };
  const names = emitter.variables.of(step).map(({ name }) => name);
  const mustSettle = emitter.variables.mustSettle(step);
  const assigned = [...names, `await ${emitRun(emitter, step, mustSettle)}`].join(" = ");
  const outcome = mustSettle
    ? call(emitter.module.use("raise"), assigned)
    : names.length > 0
      ? `(${assigned})`
      : assigned;
  const { whole } = skipConditions(step);
  return `async ${arrow("run", whole ? `${emitCondition(emitter, whole)} ? ${skip(step)} : ${outcome}` : outcome)}`;
}

const skip = ({ id }: Step) => call("run.skip", literal(id));

function emitRun(emitter: Emitter, step: Step, mustSettle: boolean): string {
  const method = mustSettle ? "settle" : isTolerant(step) ? "tolerate" : "step";
  const callee = `run.${method}<${emitter.typeOf(step)}>`;
  const budget = optionalLiteral(step.budget);
  if (step.fanOut)
    return call(
      callee,
      literal(step.id),
      arrow("", emitFanOut(emitter, step, step.fanOut)),
      objectUnlessEmpty({ budget }),
    );
  const options = { ...emitOptions(emitter, step), budget, keepsResult: keepsResult(step) ? "true" : undefined };
  return call(callee, literal(step.id), arrow("", emitAction(emitter, step)), objectUnlessEmpty(options));
}

function emitAction(emitter: Emitter, step: Step): string {
  return "steps" in step ? emitGroup(emitter, step) : emitTask(emitter, step);
}

function emitFanOut(outer: Emitter, step: Step, { items, concurrency, key }: FanOut): string {
  const { module, analysis } = outer;
  const listType = analysis.expressions.get(items)?.type ?? ANY;
  const itemType = itemOf(listType) ?? ANY;
  const emitter = { ...outer, nullableItem: membersOf(itemType).some(({ kind }) => kind === "null") };
  const resultType = module.type(`${step.id} item result`, analysis.steps.get(step)?.ownResult ?? ANY);
  const callee = `run.${step.allowFailure ? "tolerate" : "step"}<${resultType}>`;
  const start = call(
    callee,
    literal(step.id),
    arrow("", emitAction(emitter, step)),
    objectUnlessEmpty(emitOptions(emitter, step)),
  );
  const { item: skipIf } = skipConditions(step);
  const settings = {
    concurrency: concurrency && emitNeeded(outer, concurrency),
    key: key && arrow("item, index", emitNeeded(emitter, key)),
  };
  const each = `${module.use("each")}<${module.type(`${step.id} item`, itemType)}, ${outer.typeOf(step)}>`;
  const body = skipIf
    ? `async ${arrow("run, item, index", `${emitCondition(emitter, skipIf)} ? ${skip(step)} : ${start}`)}`
    : arrow("run, item, index", start);
  return call(each, emitAs(outer, items, { type: arrayOf(itemType) }), object(settings), body);
}

function emitOptions(emitter: Emitter, step: Step): Record<string, string | undefined> {
  const { doneIf, verify, failMessage } = step;
  const isRead = emitter.variables.isRead(step);
  return {
    revision: optionalLiteral(revisionOf(step)),
    retry: optionalLiteral(step.retry),
    retryDelayMs: optionalLiteral(step.retryDelayMs),
    backoff: optionalLiteral(step.backoff),
    timeoutMs: optionalLiteral(step.timeoutMs),
    cache: optionalLiteral(step.cache),
    rerun: optionalLiteral(step.rerun),
    recovery: optionalLiteral(step.recovery),
    doneIf: doneIf && arrow("", call(emitter.module.use("probe"), object(emitCommand(emitter, doneIf)))),
    resultUnused: doneIf && !isRead ? "true" : undefined,
    verify: verify && arrow("result", array(verify.map((check) => emitVerification(emitter, check)))),
    failMessage: failMessage && !failsByJump(step) ? arrow("", emitText(emitter, failMessage)) : undefined,
  };
}
