import type { Command, Expression } from "./expressions.js";
import { readsItem } from "./expressions.js";
import type { Jump, Step, Workflow } from "./workflow.js";

export const topLevelSteps = (workflow: Workflow): Step[] => [
  ...workflow.steps,
  ...workflow.cleanups.map(({ step }) => step),
];

/** The steps and all steps in them, in the order of the file. Called workflows are not entered. */
export function withDescendants(steps: readonly Step[], found: Step[] = []): Step[] {
  for (const step of steps) {
    found.push(step);
    if ("steps" in step) withDescendants(step.steps, found);
  }
  return found;
}

export const allSteps = (workflow: Workflow): Step[] => withDescendants(topLevelSteps(workflow));

/** The steps directly in a group, or in the workflow that a step calls. */
export const stepsWithin = (step: Step): Step[] =>
  step.kind === "call" ? topLevelSteps(step.workflow) : "steps" in step ? step.steps : [];

/** What the paths of the steps within begin with. A `parallel` block passes on the `prefix` of its own `path`. */
export const prefixWithin = (kind: Step["kind"], prefix: string, path: string): string =>
  kind === "parallel" ? prefix : `${path}/`;

/** The workflow and all that it calls, each once, and each after those it calls. */
export function withCallees(workflow: Workflow, found = new Set<Workflow>()): Workflow[] {
  for (const step of allSteps(workflow)) {
    if (step.kind === "call" && !found.has(step.workflow)) withCallees(step.workflow, found);
  }
  return [...found.add(workflow)];
}

export function jumpsOf(step: Step): Jump[] {
  const jumps = step.kind === "branch" ? [step.whenTrue, step.whenFalse] : [step.next, step.fallback];
  return jumps.filter((jump) => jump !== undefined);
}

export function commandsOf(step: Step): Command[] {
  const checks = (step.verify ?? []).flatMap((check) => (check.kind === "command" ? check.command : []));
  return [
    ...(step.kind === "shell" ? [step.command] : []),
    ...checks,
    ...[step.doneIf, step.before, step.after].filter((command) => command !== undefined),
  ];
}

/** A fan-out's `skip_if` passes over single items if it reads them, and otherwise over the whole step. */
export function skipConditions({ skipIf, fanOut }: Step): { whole?: Expression; item?: Expression } {
  return fanOut && skipIf && readsItem(skipIf) ? { item: skipIf } : { whole: skipIf };
}

/** Whether the run goes on after the step as a whole has failed. */
export function isTolerant(step: Step): boolean {
  return step.fallback ? step.fallback.to !== "fail" : Boolean(step.allowFailure && !step.fanOut);
}

/** A command under `allow_failure` has its exit code and output to read, even when it fails. */
export function keepsResult(step: Step): boolean {
  return step.kind === "shell" && !step.parse && !step.fallback && isTolerant(step);
}

/** `allow_failure` excuses what goes wrong, and not a person's refusal. A `fallback` takes both. */
export function heedsRejection(step: Step): boolean {
  const mayReject = withDescendants([step]).some((inner) => inner.kind === "gate" && inner.rejectOn);
  return mayReject && !step.fallback && isTolerant(step);
}

/** Its `fail_message` is then for that jump, and is made after the step. */
export function failsByJump(step: Step): boolean {
  return step.kind === "branch" || step.next?.to === "fail";
}
