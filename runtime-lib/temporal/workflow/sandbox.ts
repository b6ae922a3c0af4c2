// What the engine uses of Node, for Temporal's sandbox. The workflow's bundle has these in place of the real ones.

export const process = { env: {}, cwd: () => "" };

/** The sandbox has no event loop to give a turn to. */
export const setImmediate = (resume: () => void): void => resume();

/** The sandbox's signals are Node's own, and would warn of a leak at the eleventh step that listens. */
export function setMaxListeners(most: number, signal: AbortSignal): void {
  const limit = Object.getOwnPropertySymbols(signal).find(
    ({ description }) => description === "events.maxEventTargetListeners",
  );
  if (limit) Reflect.set(signal, limit, most);
}
