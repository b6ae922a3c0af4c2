export const UNITS_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** `setTimeout` fires at once beyond this. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;
