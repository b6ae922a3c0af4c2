import type { Group } from "../engine/action.js";
import type { Outcome } from "../engine/outcome.js";
import type { Scope } from "../engine/scope.js";
import { argumentError, Waiting } from "../errors.js";
import { text } from "../values.js";
import { runPool } from "./pool.js";

const DEFAULT_CONCURRENCY = 4;

export interface ItemFailure {
  index: number;
  error: { name: string; message: string };
}

const failures = new WeakMap<object, ItemFailure[]>();

/** `steps.id.$failures`, given the fan-out's result. */
export function failuresOf(results: object | undefined): ItemFailure[] {
  return (results && failures.get(results)) ?? [];
}

interface EachSettings<Item> {
  concurrency?: number;
  key?: (item: Item, index: number) => unknown;
}

/** Runs a step for each item. The results keep the items' order; an item that has none is `null`. */
export function each<Item, Results extends unknown[]>(
  items: readonly Item[],
  { concurrency = DEFAULT_CONCURRENCY, key }: EachSettings<Item>,
  start: (run: Scope, item: Item, index: number) => Promise<Outcome<unknown>>,
): Group<Results> {
  if (!Array.isArray(items)) throw argumentError(`\`each\` needs an array, but got ${typeOf(items)}.`);
  const keys = key && distinctKeys(items.map(key));
  return {
    kind: "each",
    // With these, an answer for an item that does not exist is refused before a resume begins.
    inputs: keys ? { $keys: keys } : { $count: items.length },
    async enter(scope) {
      const results: unknown[] = items.map(() => null);
      const failed: ItemFailure[] = [];
      const tally = scope.session.progress.tally(scope.frame, items.length);
      const jobs = items.map((item, index) => {
        const itemScope = scope.item(keys?.[index] ?? String(index));
        const run = async () => {
          try {
            const { value, error } = await start(itemScope, item, index);
            results[index] = value ?? null;
            if (error) failed.push({ index, error });
            tally(error ? "failed" : "done");
            return [];
          } catch (error) {
            if (!scope.frame.signal.aborted) tally(error instanceof Waiting ? "waiting" : "failed");
            throw error;
          }
        };
        return { path: scope.frame.path + itemScope.position.suffix, run };
      });
      await runPool(scope, concurrency, jobs);
      failures.set(
        results,
        failed.sort((a, b) => a.index - b.index),
      );
      return results as Results;
    },
  };
}

function distinctKeys(keys: unknown[]): string[] {
  const firstIndex = new Map<string, number>();
  for (const [index, key] of keys.entries()) {
    if (key === "" || (typeof key !== "string" && typeof key !== "number")) {
      throw argumentError(
        `The \`key\` of item ${index} must be a text or a number, but is ${key === "" ? "empty" : typeOf(key)}.`,
      );
    }
    const earlier = firstIndex.get(text(key));
    if (earlier !== undefined)
      throw argumentError(`Items ${earlier} and ${index} have the same \`key\`, "${key}". Keys must differ.`);
    firstIndex.set(text(key), index);
  }
  return [...firstIndex.keys()];
}

function typeOf(value: unknown): string {
  if (value == null) return "no value";
  return typeof value === "object" ? `an ${Array.isArray(value) ? "array" : "object"}` : `a ${typeof value}`;
}
