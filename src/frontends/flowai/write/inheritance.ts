// States once, under `defaults`, what most nodes share.
import { FALLBACK_CASCADE } from "../cascade.js";
import { FALLBACK_SETTINGS } from "../settings.js";
import type { Keys } from "./draft.js";

/** What flowai assumes where a file says nothing. */
const ASSUMED: Keys = {
  runtime: FALLBACK_CASCADE.runtime,
  timeout_seconds: FALLBACK_SETTINGS.timeoutMs / 1000,
  max_continuations: FALLBACK_SETTINGS.continuations,
  max_retries: FALLBACK_SETTINGS.retries,
  retry_delay_seconds: FALLBACK_SETTINGS.retryDelayMs / 1000,
  on_error: FALLBACK_SETTINGS.onError,
};

export const identityOf = (value: unknown): string | undefined =>
  JSON.stringify(value instanceof Map ? [...value] : value);

/**
 * Takes the most common value of each key out of `owners`, and gives these.
 * `absenceCounts`: an owner without a key must not inherit it, and has no way to take it back.
 */
export function hoist(owners: Keys[], { absenceCounts = false } = {}): Keys {
  const shared: Keys = {};
  for (const key of new Set(owners.flatMap((owner) => Object.keys(owner)))) {
    const groups = groupBy(owners, (owner) => identityOf(owner[key]));
    if (groups.delete(undefined) && absenceCounts) continue;
    // Flags are merged, not replaced.
    if (key === "runtime_args" && groups.size > 1) continue;
    const assumed = groups.get(identityOf(ASSUMED[key])) ?? [];
    const most = [...groups.values()].reduce((most, group) => (group.length > most.length ? group : most), assumed);
    if (most.length < 2 && groups.size > 1 && most !== assumed) {
      for (const owner of assumed) owner[key] = undefined;
      continue;
    }
    if (most !== assumed) shared[key] = most[0]?.[key];
    for (const owner of most) owner[key] = undefined;
  }
  return shared;
}

export function groupBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
