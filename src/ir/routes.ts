import type { Jump, Step } from "./workflow.js";

/** A place in a sequence. Its length stands for its end. */
export type Target = number | "fail";

/** Where control goes from one step. */
export interface Route {
  /** After a success or a skip, or when a branch's condition holds. Absent if the step always fails. */
  onward?: Target;
  /** After a failure, or when a branch's condition does not hold. */
  otherwise?: Target;
}

/** Resolves a sequence's jumps. One that leads nowhere, or backwards, counts as a step to the next. */
export function routesOf(steps: readonly Step[]): Route[] {
  const positions = new Map(steps.map((step, index) => [step.id, index]));
  return steps.map((step, index) => {
    const follow = (jump: Jump | undefined): Target => {
      if (jump?.to === "fail") return "fail";
      if (jump?.to === "end") return steps.length;
      return Math.max(index + 1, (jump?.to === "step" && positions.get(jump.id)) || 0);
    };
    if (step.kind === "branch") return { onward: follow(step.whenTrue), otherwise: follow(step.whenFalse) };
    const alwaysFails = step.kind === "fail" && !step.skipIf && !step.fanOut && !step.allowFailure;
    const hasFallback = step.fallback && step.fallback.to !== "fail";
    return {
      onward: alwaysFails ? undefined : follow(step.next),
      otherwise: hasFallback ? follow(step.fallback) : undefined,
    };
  });
}

export function targetsOf({ onward, otherwise }: Route): number[] {
  return [...new Set([onward, otherwise])].filter((target) => typeof target === "number");
}

/** The places from `start` up to `limit` that control can come to from `start`. */
export function reachableFrom(routes: readonly Route[], start: number, limit = routes.length): Set<number> {
  const reached = new Set([start]);
  for (let index = start; index < limit; index++) {
    if (reached.has(index)) for (const target of targetsOf(routes[index] ?? {})) reached.add(target);
  }
  return reached;
}

/** The steps of a parallel group, each after those it needs. Steps that wait on a circle of needs are left out. */
export function startOrder(steps: Step[]): Step[] {
  const dependents = new Map(steps.map((step): [string, Step[]] => [step.id, []]));
  const waits = new Map(
    steps.map((step) => [step, (step.needs ?? []).filter(({ text }) => dependents.get(text)?.push(step)).length]),
  );
  const order = steps.filter((step) => waits.get(step) === 0);
  for (const { id } of order) {
    for (const dependent of dependents.get(id)?.splice(0) ?? []) {
      waits.set(dependent, (waits.get(dependent) ?? 0) - 1);
      if (waits.get(dependent) === 0) order.push(dependent);
    }
  }
  return order;
}
