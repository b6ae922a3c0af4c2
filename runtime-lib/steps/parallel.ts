import type { Group } from "../engine/action.js";
import type { Outcome } from "../engine/outcome.js";
import type { Scope } from "../engine/scope.js";
import { runPool } from "./pool.js";

export interface Child {
  id: string;
  needs?: string[];
  start(run: Scope): Promise<Outcome<unknown>>;
}

/** Starts each child as soon as those it needs have ended. */
export function parallel<T>(children: Child[], { concurrency = Number.POSITIVE_INFINITY } = {}): Group<T> {
  const ids = children.map((child) => child.id);
  return {
    kind: "parallel",
    inputs: null,
    async enter(scope) {
      const values = new Map<string, unknown>();
      const dependents = new Map(ids.map((id): [string, Child[]] => [id, []]));
      for (const child of children) for (const need of new Set(child.needs)) dependents.get(need)?.push(child);
      const ready = children.filter((child) => !child.needs?.length);
      const runChild = async (child: Child) => {
        values.set(child.id, (await child.start(scope)).value);
        ready.push(
          ...(dependents.get(child.id) ?? []).filter(({ needs = [] }) => needs.every((need) => values.has(need))),
        );
      };
      let started = 0;
      await runPool(scope, concurrency, () => {
        const child = ready[started];
        if (!child) return undefined;
        started++;
        return () => runChild(child);
      });
      const by_step = Object.fromEntries(ids.map((id) => [id, values.get(id)]));
      return { results: ids.map((id) => values.get(id) ?? null), by_step, step_ids: ids } as T;
    },
  };
}
