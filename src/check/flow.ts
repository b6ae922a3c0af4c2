// Walks the steps in the order they run, and keeps track of when each has a result.
import { routesOf, startOrder, type Target } from "../ir/routes.js";
import {
  ANY,
  arrayOf,
  type Field,
  INTEGER,
  NULL,
  NUMBER,
  objectOf,
  STRING,
  sizeOf,
  type Type,
  union,
} from "../ir/types.js";
import { failsByJump, isTolerant, keepsResult, skipConditions, withDescendants } from "../ir/walk.js";
import type { FanOut, Group, Step, StepOf } from "../ir/workflow.js";
import { LIMITS } from "../limits.js";
import { checkAction, checkCommand, checkVerification, type Result } from "./actions.js";
import { ALWAYS_HOLDS, type Condition, NEVER_HOLDS } from "./conditions.js";
import { evaluate } from "./evaluate.js";
import { itemOf } from "./members.js";
import { checkCondition, reportMismatch, requireType, requireValue } from "./require.js";
import { declaredResult, wholeResult } from "./results.js";
import { assuming, type Scope, type StepState } from "./scope.js";
import { sure } from "./values.js";

/** When control leaves a step by each of its two routes. */
interface Exits {
  onward: Condition;
  otherwise: Condition;
}

/** What one run of a step gives, and when it gets to its end. */
interface Completion {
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
  const { conditions, states, analysis, callees } = scope.pass;
  const skips = skipConditions(step);
  const ran = skips.whole ? conditions.unless(scope.context, checkCondition(scope, skips.whole)) : scope.context;
  const running = { ...scope, context: ran };
  let own = step.fanOut ? enterFanOut(running, step, step.fanOut) : running;
  if (skips.item) own = assuming(own, conditions.not(checkCondition(own, skips.item)));

  const matched = step.kind === "branch" ? checkCondition(own, step.condition) : undefined;
  const { result, completes } = step.kind === "branch" ? { completes: ran } : checkOwnRun(own, step);
  const ownResult = withinLimits(scope, step, result?.type ?? declaredResult(step, callees) ?? ANY);
  const type = wholeResult(step, ownResult);
  analysis.steps.set(step, { result: type, ownResult });

  if (step.doneIf) checkCommand(own, step.doneIf);
  for (const check of step.verify ?? []) {
    const value = { ...sure(ownResult, `result of ${step.id}`), unchecked: result?.unchecked };
    checkVerification({ ...own, variables: { ...own.variables, result: value } }, check);
  }

  // What holds for one item says nothing about the others, and there may be none.
  const finished = step.fanOut ? ran : completes;
  const breaks = goesOn ? conditions.atom(`failed steps.${step.id}`) : NEVER_HOLDS;
  const succeeded = conditions.unless(finished, breaks);
  const failed = goesOn ? conditions.unless(ran, succeeded) : NEVER_HOLDS;
  const hasResult = keepsResult(step) || !goesOn ? ran : succeeded;
  states.set(step, {
    type,
    ran,
    failed,
    hasResult,
    matched,
    unchecked: result?.unchecked,
    why: whyNoResult(step, goesOn),
  });
  if (goesOn && "steps" in step) allowForFailure(scope, step.steps, failed, `\`${step.id}\` may fail before it`);

  if (step.failMessage) {
    const after = {
      ...scope,
      context: conditions.or(conditions.unless(scope.context, ran), succeeded),
      place: { ...scope.place, index: scope.place.index + 0.5 },
    };
    evaluate(failsByJump(step) ? after : own, step.failMessage);
  }
  if (matched) return { onward: conditions.and(ran, matched), otherwise: conditions.unless(ran, matched) };
  const onward = conditions.or(conditions.unless(scope.context, ran), succeeded);
  return step.fallback
    ? { onward, otherwise: failed }
    : { onward: conditions.or(onward, failed), otherwise: NEVER_HOLDS };
}

function whyNoResult(step: Step, goesOn: boolean): string {
  if (skipConditions(step).whole) return "its `skip_if` may pass over it";
  if (goesOn && !keepsResult(step))
    return step.fallback ? "it may fail, and then `fallback` goes on without it" : "it may fail, and the run goes on";
  return "not every path leads through it";
}

/** When `broken` holds, the steps were cut short somewhere: any of them may have failed, or not have been reached. */
export function allowForFailure({ pass }: Scope, steps: Step[], broken: Condition, why: string): void {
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

function enterFanOut(scope: Scope, step: Step, { items, concurrency, key }: FanOut): Scope {
  const list = requireValue(scope, items);
  const type = itemOf(list.type);
  if (!type) reportMismatch(scope, items, list.type, arrayOf(ANY), "`each`");
  if (concurrency) requireType(scope, concurrency, INTEGER, "`concurrency`");
  const item = { ...sure(type ?? ANY, `item of ${step.id}`), unchecked: list.unchecked };
  const inner = { ...scope, variables: { ...scope.variables, item, index: sure(INTEGER, `index of ${step.id}`) } };
  if (key) requireType(inner, key, union([STRING, NUMBER]), "`key`");
  if (key?.kind === "literal") {
    const details = {
      key: "key",
      expected: "different for each item",
      found: "always the same",
      help: "Read it from the item, as in `item.id`.",
    };
    scope.pass.diagnostics.add("invalid-value", key.span, details);
  }
  return inner;
}

function checkOwnRun(scope: Scope, step: Exclude<Step, StepOf<"branch">>): Completion {
  if (step.kind === "parallel") return checkParallel(scope, step);
  if (step.kind === "loop") return { completes: checkLoop(scope, step) };
  if (step.kind !== "sequence")
    return { result: checkAction(scope, step), completes: step.kind === "fail" ? NEVER_HOLDS : scope.context };
  const completes = checkSequence(scope, step.steps, step);
  const { fields, unchecked } = resultsOf(
    { ...scope, context: completes },
    step.steps.filter(({ kind }) => kind !== "fail"),
  );
  return { result: { type: { kind: "object", fields }, unchecked }, completes };
}

function checkParallel(scope: Scope, group: StepOf<"parallel">): Completion {
  const { conditions, places } = scope.pass;
  if (group.concurrency) requireType(scope, group.concurrency, INTEGER, "`concurrency`");
  const ends = [...new Set([...startOrder(group.steps), ...group.steps])].map(
    (step) => checkStep({ ...scope, place: places.of(step) }, step).onward,
  );
  const completes = conditions.and(scope.context, ...ends);
  const { fields, unchecked } = resultsOf({ ...scope, context: completes }, group.steps);
  const positions = [...fields.values()].map(({ type, optional }) => (optional ? union([type, NULL]) : type));
  const type = objectOf({
    results: { kind: "array", item: union(positions), positions },
    by_step: { kind: "object", fields },
    step_ids: arrayOf(STRING),
  });
  return { result: { type, unchecked }, completes };
}

function resultsOf({ pass, context }: Scope, steps: Step[]): { fields: Map<string, Field>; unchecked: boolean } {
  const states = steps.flatMap((step): [string, StepState][] => {
    const state = pass.states.get(step);
    return state ? [[step.id, state]] : [];
  });
  const isOptional = ({ hasResult }: StepState) => pass.conditions.unless(context, hasResult) !== NEVER_HOLDS;
  return {
    fields: new Map(states.map(([id, state]) => [id, { type: state.type, optional: isOptional(state) }])),
    unchecked: states.some(([, state]) => state.unchecked),
  };
}

/** The body is walked once, and stands for the last round. */
function checkLoop(scope: Scope, loop: StepOf<"loop">): Condition {
  const { conditions } = scope.pass;
  requireType(scope, loop.max, INTEGER, "`max`");
  const inside = { ...scope, variables: { ...scope.variables, index: sure(INTEGER, `index of ${loop.id}`) } };
  const holds = loop.while
    ? checkCondition({ ...inside, place: { group: loop, index: -1 } }, loop.while)
    : ALWAYS_HOLDS;
  const entered = loop.while ? conditions.and(holds, conditions.atom(`entered ${loop.id}`)) : ALWAYS_HOLDS;
  const end = checkSequence(assuming(inside, entered), loop.steps, loop);
  const isDone =
    loop.until &&
    checkCondition({ ...inside, context: end, place: { group: loop, index: loop.steps.length } }, loop.until);
  return conditions.or(
    conditions.unless(scope.context, entered),
    isDone && !loop.continueAtMax ? conditions.and(end, isDone) : end,
  );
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
