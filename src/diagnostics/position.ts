import type { Source } from "../ir/source.js";

const lineStarts = new WeakMap<Source, number[]>();

export interface Position {
  /** From 1. */
  line: number;
  /** From 1, in UTF-16 units, as editors count. */
  column: number;
  lineText: string;
}

export function positionOf(source: Source, offset: number): Position {
  const starts = lineStarts.get(source) ?? [0, ...Array.from(source.text.matchAll(/\n/g), (match) => match.index + 1)];
  lineStarts.set(source, starts);
  let [index, beyond] = [0, starts.length];
  while (beyond - index > 1) {
    const middle = (index + beyond) >> 1;
    if ((starts[middle] ?? 0) <= offset) index = middle;
    else beyond = middle;
  }
  const start = starts[index] ?? 0;
  const end = (starts[index + 1] ?? source.text.length + 1) - 1;
  return { line: index + 1, column: offset - start + 1, lineText: source.text.slice(start, end) };
}
