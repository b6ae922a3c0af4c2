// Finds work whose time or memory grows faster than its input.
import { EMPTY_NODE, type Point, reference } from "./row.js";

/** A unit of input may cost this much more at the larger size before it is flagged. */
const TOLERANCE = 1.25;

/** The smaller size may seem this much too cheap by chance: a share of the fixed cost, or one step of V8's heap. */
const NOISE = { ms: (fixed: number) => fixed / 10, mb: () => 16 };

/**
 * What a unit of input costs at `point`, as a multiple of its cost at the size before, if that is beyond the tolerance.
 * The fixed cost is left out of both. It is that of the next smaller size, or else of an empty `node`.
 */
export function excessGrowth(point: Point, row: Point[], what: "ms" | "mb"): number | undefined {
  const index = row.indexOf(point);
  const smaller = row[index - 1];
  if (!smaller) return undefined;
  const base = row[index - 2] ?? { size: 0, work: reference(point, EMPTY_NODE) };
  const fixed = base.work[what] ?? Number.NaN;
  const unitCost = ({ size, work }: Point, allowance = 0) =>
    (Math.max((work[what] ?? Number.NaN) - fixed, 0) + allowance) / (size - base.size);
  const growth = unitCost(point) / unitCost(smaller, NOISE[what](fixed));
  return growth > TOLERANCE ? growth : undefined;
}
