import { UNITS_MS } from "../../runtime-lib/time.js";

/** Reads `500ms`, `30s`, `1.5m`, `2h` or `7d`. A bare number is milliseconds. */
export function millisecondsOf(text: string): number | undefined {
  const [, amount, unit = "ms"] = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)?$/.exec(text) ?? [];
  return amount === undefined ? undefined : Math.round(Number(amount) * (UNITS_MS[unit] ?? 1));
}

/** In the largest unit that leaves a whole number. */
export function spellDuration(ms: number): string {
  const [unit, size] = Object.entries(UNITS_MS).findLast(([, size]) => ms >= size && ms % size === 0) ?? ["ms", 1];
  return `${ms / size}${unit}`;
}
