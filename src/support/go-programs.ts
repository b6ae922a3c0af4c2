/**
 * TypeScript and esbuild are Go programs, which collect garbage whenever their heap has doubled from 4 MB. For a short
 * job that is up to a quarter of their time.
 */
const HEAP_GROWTH_PERCENT = "400";

/** Neither library takes an environment for the program that `start` spawns, and a workflow must not inherit this. */
export function startingGoProgram<T>(start: () => T): T {
  if (process.env.GOGC !== undefined) return start();
  process.env.GOGC = HEAP_GROWTH_PERCENT;
  try {
    return start();
  } finally {
    delete process.env.GOGC;
  }
}
