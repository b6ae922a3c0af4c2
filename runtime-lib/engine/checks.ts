import { text } from "../values.js";
import type { Attempt, Place, Product } from "./action.js";
import type { Step } from "./step.js";

/** Gives what each of the step's checks has missed in `product`. */
export async function runChecks<T>(
  { options, session }: Step<T>,
  product: Product<unknown>,
  attempt: Attempt,
  place: Place | undefined,
): Promise<string[]> {
  session.journal.sync(); // A check may be a command.
  const subject = { text: product.text ?? text(product.value), artifacts: product.artifacts, place, attempt };
  const checks = (await session.host?.checksOf?.(product.value, attempt)) ?? options.verify?.(product.value as T) ?? [];
  const misses: string[] = [];
  for (const check of checks) {
    const miss = await check(subject);
    if (miss !== undefined) misses.push(miss);
  }
  return misses;
}
