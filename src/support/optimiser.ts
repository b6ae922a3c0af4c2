// V8 optimises hot functions on up to four threads. For a workflow of a few thousand lines that costs as much as the
// work itself and comes too late to help. On a machine of two cores, it also holds up the thread that does the work.

/** Below this many characters little gets hot, and above it the optimiser pays off. */
const WASTED_ON = { from: 20_000, to: 300_000 };
/** A process that is older is a server, and will have a use for the optimised code. */
const YOUNG_SECONDS = 1;

let isOff = false;

/**
 * Does `work` on `text` without V8's optimiser, where that is faster. It must load no code:
 * while a flag differs, V8 refuses the code caches of wfc and of Node.
 */
export function withoutWastedOptimising<T>({ text }: { text: string }, work: () => T): T {
  const isWasted = text.length >= WASTED_ON.from && text.length <= WASTED_ON.to && process.uptime() < YOUNG_SECONDS;
  if (isOff || !isWasted) return work();
  setOptimiser(false);
  try {
    return work();
  } finally {
    setOptimiser(true);
  }
}

/** `--no-opt` would do the same, but on Node 22 it changes a further flag, which `--opt` does not change back. */
function setOptimiser(isOn: boolean): void {
  isOff = !isOn;
  process.getBuiltinModule("node:v8").setFlagsFromString(`--turbo-filter=${isOn ? "*" : "-*"}`);
}
