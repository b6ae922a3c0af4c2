// Walks the steps inside a `parallel`, a `loop` or a fan-out of several steps.
import { startOrder } from "../ir/routes.js";
import { arrayOf, type Field, INTEGER, NULL, objectOf, STRING, union } from "../ir/types.js";
import type { Group, Step, StepOf } from "../ir/workflow.js";
import { checkCondition } from "./check-condition.js";
import { ALWAYS_HOLDS, type Condition, NEVER_HOLDS } from "./conditions.js";
import { type Completion, checkSequence, checkStep } from "./flow.js";
import { requireType } from "./require.js";
import { assuming, type Scope, type StepState } from "./scope.js";
import { indexIn } from "./values.js";

export function checkGroup(scope: Scope, group: Group): Completion {
  if (group.kind === "parallel") return checkParallel(scope, group);
  if (group.kind === "loop") return { completes: checkLoop(scope, group) };
  const completes = checkSequence(scope, group.steps, group);
  const giving = group.steps.filter(({ kind }) => kind !== "fail");
  const { fields, unchecked } = resultsOf({ ...scope, context: completes }, giving);
  return { result: { type: { kind: "object", fields }, unchecked }, completes };
}

function checkParallel(scope: Scope, group: StepOf<"parallel">): Completion {
  const { conditions, places } = scope.pass;
  if (group.concurrency) requireType(scope, group.concurrency, INTEGER, "`concurrency`");
  const ends = [...new Set([...startOrder(group.steps), ...group.steps])].map(
    (step) => checkStep({ ...scope, place: places.of(step) }, step).onward,
  );
  const completes = ends.reduce((all, end) => conditions.and(all, end), scope.context);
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
  const inside = { ...scope, variables: { ...scope.variables, index: indexIn(loop) } };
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
