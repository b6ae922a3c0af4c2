// What a row of the benchmark is, and what measuring it gives.
import type { Stage } from "./stage.js";

/** One piece of work that can be done again and again. Both methods throw if its result is wrong. */
export interface Job {
  /** Does it once, and gives the milliseconds that it took. */
  time(): Promise<number>;
  /** Does it once, untimed, and gives the megabytes that it held at most. */
  peak?(): Promise<number>;
  /** The size of the script that it runs. */
  kb?: number;
}

export type MakeJob = (stage: Stage, size: number) => Job | Promise<Job>;

/** Other work that takes turns with a row's own: a floor, a peer, or a part to subtract. */
export interface Reference {
  name: string;
  job: MakeJob;
}

export interface Row {
  name: string;
  /** What `sizes` count. Default: steps. */
  unit?: string;
  /** Rising; it takes three to tell growth from a fixed cost. Without them, the work has one size. */
  sizes?: number[];
  job: MakeJob;
  /** Default: an empty `node`. */
  floor?: Reference;
  beside?: Reference[];
  /** By size, which is 0 in a row without sizes. */
  targets?: Record<number, Target[]>;
}

export interface Measurement {
  ms: number;
  mb?: number;
  kb?: number;
}

/** A row at one of its sizes. */
export interface Point {
  size: number;
  work: Measurement;
  /** The empty `node`, the floor and what runs beside the work. */
  references: Map<Reference, Measurement>;
}

export interface Result {
  row: Row;
  points: Point[];
}

/** A limit that the project has set itself. */
export interface Target {
  /** Follows the figure, as in "× empty node". */
  unit: string;
  bound: "≤" | "≥";
  limit: number;
  value(point: Point, row: Point[]): number;
}

export const EMPTY_NODE: Reference = { name: "empty node", job: (stage) => stage.module("") };

export function reference({ references }: Point, which: Reference): Measurement {
  const found = references.get(which);
  if (!found) throw new Error(`The row does not time ${which.name}.`);
  return found;
}

/** One table of the report. */
export interface Section {
  title: string;
  rows: Row[];
  /** What could not be timed here, and why. */
  notes?: string[];
}
