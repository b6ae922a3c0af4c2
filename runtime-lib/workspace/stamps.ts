import type { Stats } from "node:fs";

/** The system's clock for files moves in ticks of up to this. */
const TICK_MS = 10;

/**
 * A text that stays the same only while the file does, so that it need not be read again. Git's index relies on the
 * same. There is none if a write could still fall within the tick of the last, or if the file system rounds its times.
 */
export function stampOf({ dev, ino, size, mtimeMs, ctimeMs }: Stats, now: number): string | undefined {
  const isTelling = !Number.isInteger(ctimeMs) && now - ctimeMs > TICK_MS;
  return isTelling ? `${dev} ${ino} ${size} ${mtimeMs} ${ctimeMs}` : undefined;
}
