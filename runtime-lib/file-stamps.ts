// Tells whether a file has changed without reading it, as git's index does.
import type { Stats } from "node:fs";

/**
 * The kernel's clock for files ticks at least this often.
 * File systems without fractions count in up to two seconds.
 */
const TICK_MS = { fine: 10, coarse: 2000 };

/** No program can set a file's change time, so even an edit that keeps its size and date shows. */
export const stampOfStats = (stats: Stats | undefined): string => `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;

/** Whether any write after `time` must change the stamp, since it cannot fall within the tick of the last one. */
export const hasSettled = ({ ctimeMs }: Stats, time: number): boolean =>
  ctimeMs + (ctimeMs % 1000 === 0 ? TICK_MS.coarse : TICK_MS.fine) <= time;
