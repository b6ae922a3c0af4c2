// Walks the steps in the order they run, and keeps track of when each has a result.
import type { Expression } from "../ir/expressions.js";
import { routesOf, type Target } from "../ir/routes.js";
import { ANY, sizeOf, type Type } from "../ir/types.js";
import { failsByJump, isTolerant, keepsResult, skipConditions, withDescendants } from "../ir/walk.js";
import type { Group, Step, StepOf } from "../ir/workflow.js";
import { LIMITS } from "../support/limits.js";
import { checkAction, checkCommand, checkVerification, type Result } from "./actions.js";
import { checkCondition } from "./check-condition.js";
import { type Condition, NEVER_HOLDS } from "./conditions.js";
import { evaluate } from "./evaluate.js";
import { enterFanOut } from "./fan-out.js";
import { checkGroup } from "./groups.js";
import { declaredResult, wholeResult } from "./results.js";
import { assuming, type Scope } from "./scope.js";
import { sure } from "./values.js";

/** When control leaves a step by each of its two routes. */
interface Exits {
  onward: Condition;
  otherwise: Condition;
}

/** What one run of a step gives, and when it gets to its end. */
export interface Completion {
  result?: Result;
  completes: Condition;
}

/** Gives the case in which control gets to the end of the steps. */
export function checkSequence(scope: Scope, steps: Step[], group: Group | undefined): Condition {
  const { conditions } = scope.pass;
  const routes = routesOf(steps);
  const arrivals = [scope.context];
  const arrive = (target: Target | undefined, condition: Condition) => {
    if (typeof target === "number") arrivals[target] = conditions.or(arrivals[target] ?? NEVER_HOLDS, condition);
  };
  for (const [index, step] of steps.entries()) {
    const exits = checkStep({ ...scope, place: { group, index }, context: arrivals[index] ?? NEVER_HOLDS }, step);
    arrive(routes[index]?.onward, exits.onward);
    arrive(routes[index]?.otherwise, exits.otherwise);
  }
  return arrivals[steps.length] ?? NEVER_HOLDS;
}

/** With `goesOn`, control goes on after a failure whatever the step says, as it does among `run_on` steps. */
export function checkStep(scope: Scope, step: Step, goesOn = isTolerant(step)): Exits {
  const { conditions, states } = scope.pass;
  const { ran, own } = enterStep(scope, step);
  const matched = step.kind === "branch" ? checkCondition(own, step.condition) : undefined;
  const { result, completes } = step.kind === "branch" ? { completes: ran } : checkOwnRun(own, step);
  const type = checkResult(own, step, result);

  // What holds for one item says nothing about the others, and there may be none.
  const finished = step.fanOut ? ran : completes;
  const succeeded = goesOn ? conditions.unless(finished, conditions.atom(`failed steps.${step.id}`)) : finished;
  const failed = goesOn ? conditions.unless(ran, succeeded) : NEVER_HOLDS;
  const hasResult = keepsResult(step) || !goesOn ? ran : succeeded;
  const why = goesOn && !isTolerant(step) ? "it may fail while the other `run_on` steps go on" : undefined;
  states.set(step, { type, ran, failed, hasResult, matched, unchecked: result?.unchecked, why });
  if (goesOn && "steps" in step) allowForFailure(scope, step.steps, failed);

  const onward = conditions.or(conditions.unless(scope.context, ran), succeeded);
  if (step.failMessage) {
    const after = { ...scope, context: onward, place: { ...scope.place, index: scope.place.index + 0.5 } };
    evaluate(failsByJump(step) ? after : own, step.failMessage);
  }
  if (matched) return { onward: conditions.and(ran, matched), otherwise: conditions.unless(ran, matched) };
  return step.fallback
    ? { onward, otherwise: failed }
    : { onward: conditions.or(onward, failed), otherwise: NEVER_HOLDS };
}

/** Gives the case in which the step runs, and the scope of one run of it. */
function enterStep(scope: Scope, step: Step): { ran: Condition; own: Scope } {
  const { conditions } = scope.pass;
  const skips = skipConditions(step);
  const unless = (outer: Scope, skip: Expression | undefined) =>
    skip ? assuming(outer, conditions.not(checkCondition(outer, skip))) : outer;
  const running = unless(scope, skips.whole);
  const own = step.fanOut ? unless(enterFanOut(running, step, step.fanOut), skips.item) : running;
  return { ran: running.context, own };
}

function checkOwnRun(scope: Scope, step: Exclude<Step, StepOf<"branch">>): Completion {
  if ("steps" in step) return checkGroup(scope, step);
  return { result: checkAction(scope, step), completes: step.kind === "fail" ? NEVER_HOLDS : scope.context };
}

/** Records the type of the step's result, checks what tests that result, and gives the type that readers see. */
function checkResult(scope: Scope, step: Step, result: Result | undefined): Type {
  const { analysis, callees } = scope.pass;
  const ownResult = withinLimits(scope, step, result?.type ?? declaredResult(step, callees) ?? ANY);
  const whole = wholeResult(step, ownResult);
  analysis.steps.set(step, { result: whole, ownResult });
  for (const command of [step.doneIf, step.before, step.after]) if (command) checkCommand(scope, command);
  for (const check of step.verify ?? []) {
    const value = { ...sure(ownResult, `result of ${step.id}`), unchecked: result?.unchecked };
    checkVerification({ ...scope, variables: { ...scope.variables, result: value } }, check);
  }
  return whole;
}

/** When `broken` holds, the steps were cut short somewhere: any of them may have failed, or not have been reached. */
export function allowForFailure({ pass }: Scope, steps: Step[], broken: Condition, why?: string): void {
  const { conditions, states } = pass;
  for (const step of withDescendants(steps)) {
    const state = states.get(step);
    if (!state) continue;
    const [missed, fatal] = ["missed", "fatal"].map((name) =>
      conditions.and(broken, conditions.atom(`${name} ${step.id} in #${broken.id}`)),
    ) as [Condition, Condition];
    const ran = conditions.unless(state.ran, missed);
    const failed = conditions.and(ran, conditions.or(state.failed, fatal));
    states.set(step, {
      ...state,
      ran,
      failed,
      hasResult: conditions.unless(conditions.and(state.hasResult, ran), fatal),
      why,
    });
  }
}

/** A result that is built from earlier ones can double in size at each step. */
function withinLimits({ pass }: Scope, step: Step, type: Type): Type {
  const { parts, depth } = sizeOf(type);
  if (parts <= LIMITS.expandedValues && depth <= LIMITS.nesting * 4) return type;
  pass.diagnostics.add("limit-exceeded", step.span, {
    what: `a result whose type has more than ${LIMITS.expandedValues} parts, or nests too deep`,
  });
  return ANY;
}
