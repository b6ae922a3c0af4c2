import type { Group } from "../engine/action.js";
import type { Outcome } from "../engine/outcome.js";
import type { Scope } from "../engine/scope.js";
import { type Job, runPool } from "./pool.js";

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
      const jobs = children.map(({ id, needs = [], start }, rank) => ({
        rank,
        path: scope.pathOf(id),
        needs: new Set(needs),
        async run(): Promise<Job[]> {
          values.set(id, (await start(scope)).value);
          return jobs.filter((job) => job.needs.delete(id) && job.needs.size === 0);
        },
      }));
      await runPool(
        scope,
        concurrency,
        jobs,
        jobs.filter((job) => job.needs.size === 0),
      );
      const by_step = Object.fromEntries(ids.map((id) => [id, values.get(id)]));
      return { results: ids.map((id) => values.get(id) ?? null), by_step, step_ids: ids } as T;
    },
  };
}
