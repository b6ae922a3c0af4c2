/** A file as the compiler sees it: no byte order mark, and `\n` for every line end. */
export interface Source {
  /** As the user named it, or relative to that. */
  path: string;
  text: string;
}

export interface Span {
  source: Source;
  start: number;
  end: number;
}

export interface Name {
  text: string;
  span: Span;
}

/** A text that was written with quotes, escapes or indentation, and still knows where its characters stand. */
export interface SourceText {
  value: string;
  span: Span;
  /** Where in the file `value` begins, if it stands there unchanged; otherwise where each character and its end are. */
  origin: number | readonly number[];
}

export function spanWithin({ span, origin }: SourceText, start: number, end: number): Span {
  if (typeof origin === "number") return { source: span.source, start: origin + start, end: origin + end };
  const from = origin[start] ?? span.start;
  return { source: span.source, start: from, end: end > start ? (origin[end - 1] ?? span.end - 1) + 1 : from };
}

export function spanning(first: Span, last: Span): Span {
  return { source: first.source, start: first.start, end: last.end };
}

export function startOf(source: Source): Span {
  return { source, start: 0, end: 0 };
}
