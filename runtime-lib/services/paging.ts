import { argumentError, StepError } from "../errors.js";
import type { Call } from "./call.js";
import { refusal } from "./trouble.js";

export interface Page<Item, Cursor> {
  items: Item[];
  /** Absent on the last page. */
  next?: Cursor;
}

const NOTE = "pages";

/**
 * Reads pages until there are `limit` items, or no more. `wanted` is how many are still missing.
 * A retry goes on at the page that failed, or a long list would meet the same rate limit every time.
 */
export async function readPages<Item, Cursor = string>(
  { tool, input, context }: Call,
  read: (cursor: Cursor | undefined, wanted: number) => Promise<Page<Item, Cursor>>,
  limit = Number.POSITIVE_INFINITY,
): Promise<{ items: Item[]; hasMore: boolean }> {
  checkLimit(limit);
  // A note outlasts an edit of the step.
  const asked = JSON.stringify([tool, input]);
  const noted = context.recall?.<(Page<Item, Cursor> & { asked: string }) | null>(NOTE);
  const earlier = noted?.asked === asked ? noted : undefined;
  let { items, next }: Page<Item, Cursor> = earlier ?? { items: [] };
  const seen = new Set<string>();
  try {
    do {
      if (seen.has(JSON.stringify(next))) throw refusal("The pages lead in a circle.");
      seen.add(JSON.stringify(next));
      const page = await read(next, Math.max(1, limit - items.length));
      for (const item of page.items) items.push(item);
      next = page.next;
    } while (next && items.length < limit);
  } catch (error) {
    if (seen.size > 1 && error instanceof StepError && error.hints.transient)
      context.remember?.(NOTE, { asked, items, next });
    throw error;
  }
  // An attempt after a missed check wants to see the list afresh.
  if (earlier) context.remember?.(NOTE, null);
  return { items: items.slice(0, limit), hasMore: Boolean(next) || items.length > limit };
}

/** The next page's cursor, for a service that says apart from it whether there is one. */
export function cursorIf(hasMore: boolean, cursor: string | null | undefined): string | undefined {
  if (hasMore && !cursor) throw refusal("The service has more pages, but gives no cursor for them.");
  return (hasMore && cursor) || undefined;
}

export function checkLimit(limit = 0): void {
  if (limit < 0) throw argumentError(`\`limit\` is ${limit}. Leave it out to get everything.`);
}
