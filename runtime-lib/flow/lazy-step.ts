import type { Step } from "./types.js";

/** What the flow's code has done with a step. */
export interface Handling {
  isAwaited: boolean;
  /** How many callbacks of `then`, `catch` and `finally` have yet to finish. */
  chained: number;
}

/** `await`, `return` and `Promise.all` hand a thenable the engine's own functions, which have no name and no source. */
const isResolver = (callback: unknown) =>
  typeof callback === "function" && callback.name === "" && String(callback).endsWith("{ [native code] }");

/** A promise that begins its work when it is first used, and tells being awaited from a bare `then`. */
function observed<T>(start: () => Promise<T>, handling: Handling): Promise<T> {
  const chain = <Next>(next: Promise<Next>) => {
    const settled = () => handling.chained--;
    handling.chained++;
    next.then(settled, settled);
    return observed(() => next, handling);
  };
  return {
    [Symbol.toStringTag]: "Step",
    // biome-ignore lint/suspicious/noThenProperty: being a thenable is its purpose.
    then(onValue, onError) {
      if (!isResolver(onValue)) return chain(start().then(onValue, onError));
      handling.isAwaited = true;
      return start().then(onValue, onError);
    },
    catch: (onError) => chain(start().catch(onError)),
    finally: (onEnd) => chain(start().finally(onEnd)),
  };
}

/** `begin` is called once, and `attach` for each `.gate(…)`. */
export function lazyStep<T>(
  handling: Handling,
  begin: () => Promise<T>,
  attach: (gate: unknown, because: string | undefined, hasBegun: boolean) => void,
): Step<T> {
  let result: Promise<T> | undefined;
  const step: Step<T> = {
    ...observed(() => (result ??= begin()), handling),
    gate(gate: unknown, because?: string) {
      attach(gate, because, result !== undefined);
      return step;
    },
  };
  return step;
}
