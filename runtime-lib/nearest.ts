const LONGEST_NAME = 200;
/** Each mistake costs a search, so in a huge workflow only so many names are compared. */
const MOST_COMPARED = 1000;

/** The candidate that `name` is most likely a misspelling of, if any is close enough. */
export function nearest(name: string, candidates: Iterable<string>, mostEdits = 3): string | undefined {
  const wanted = simplify(name);
  // Comparing takes quadratic time, and so long a text is no name that somebody typed.
  if (wanted.length > LONGEST_NAME) return undefined;
  let best: string | undefined;
  let bestDistance = Math.min(mostEdits, Math.max(1, Math.floor((wanted.length + 1) / 3))) + 1;
  let compared = 0;
  for (const candidate of candidates) {
    if (++compared > MOST_COMPARED) break;
    const offered = simplify(candidate);
    if (Math.abs(offered.length - wanted.length) >= bestDistance) continue;
    const distance = editDistance(wanted, offered, bestDistance);
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}

export function didYouMean(name: string, candidates: Iterable<string>): string {
  const suggestion = nearest(name, candidates);
  return suggestion === undefined ? "" : ` Did you mean ${suggestion}?`;
}

const simplify = (name: string) => name.toLowerCase().replace(/[-_]/g, "");

/** Counts insertions, deletions, substitutions and swaps of neighbours, and gives up at `limit`. */
function editDistance(from: string, to: string, limit: number): number {
  let twoBack: number[] = [];
  let previous = Array.from({ length: to.length + 1 }, (_, column) => column);
  const cost = (row: number[], column: number) => row[column] ?? Number.POSITIVE_INFINITY;
  for (let i = 0; i < from.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < to.length; j++) {
      const substitute = cost(previous, j) + (from[i] === to[j] ? 0 : 1);
      const swap = from[i] === to[j - 1] && from[i - 1] === to[j] ? cost(twoBack, j - 1) + 1 : substitute;
      row.push(Math.min(substitute, swap, cost(previous, j + 1) + 1, cost(row, j) + 1));
    }
    if (Math.min(...row) >= limit) return limit;
    [twoBack, previous] = [previous, row];
  }
  return cost(previous, to.length);
}
