import type { Action, StepOptions } from "./action.js";

export interface Work<T> {
  action: Action<T>;
  options: StepOptions<T>;
}

/** Stands between a program and the world, as for a test or a dry run. The engine treats what it gives as the step. */
export interface Host {
  /** No step has its effect, so there is nothing in the world for a check to look at. */
  simulates?: boolean;
  adapt<T>(path: string, work: Work<T>): Work<T>;
  /** The text of a file that the step at `path` reads. `fromDisk` gives the real one. */
  read?(path: string, name: string, fromDisk: () => string): string;
}
