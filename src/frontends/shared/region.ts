import type { Source, SourceText, Span } from "../../ir/source.js";

/**
 * A stretch of a file as its parser sees it, such as a fence without the indentation of the list it stands in.
 * Each line of `text` is a line of the file with, at most, another beginning.
 */
export class Region {
  /** For each line, where it ends in `text` and what to add to get to the file. Absent if nothing was changed. */
  private readonly shifts: { end: number; by: number }[] | undefined;

  constructor(
    readonly source: Source,
    private readonly start: number,
    readonly text: string,
  ) {
    if (source.text.startsWith(text, start)) return;
    let [end, fileEnd] = [-1, start - 1];
    this.shifts = text.split("\n").map((line) => {
      end += line.length + 1;
      const newline = source.text.indexOf("\n", fileEnd + 1);
      fileEnd = newline === -1 ? source.text.length : newline;
      return { end, by: fileEnd - end };
    });
  }

  span(start: number, end: number): Span {
    return { source: this.source, start: this.inFile(start), end: this.inFile(end) };
  }

  /** The text `value`, which was written from `start` to `end`, perhaps with quotes, escapes or indentation. */
  sourceText(value: string, start: number, end: number): SourceText {
    const span = this.span(start, end);
    const raw = this.source.text.slice(span.start, span.end);
    if (raw === value) return { value, span, origin: span.start };
    const skipped = /^[|>]/.test(raw) ? raw.indexOf("\n") + 1 : Number(/^["']/.test(raw));
    if (raw.startsWith(value, skipped)) return { value, span, origin: span.start + skipped };
    return { value, span, origin: align(value, raw, skipped).map((offset) => span.start + offset) };
  }

  private inFile(offset: number): number {
    if (!this.shifts) return this.start + offset;
    let [low, high] = [0, this.shifts.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.shifts[middle]?.end ?? 0) < offset) low = middle + 1;
      else high = middle;
    }
    return Math.max(0, offset + (this.shifts[low]?.by ?? 0));
  }
}

const ESCAPE = /\\(x\w{2}|u\w{4}|U\w{8}|[^\n])/y;

/** Where in `raw` each character of `value` comes from. YAML only drops, folds and unescapes, so order is kept. */
function align(value: string, raw: string, from: number): number[] {
  const hasEscapes = raw.startsWith('"');
  const offsets: number[] = [];
  let at = from;
  while (offsets.length < value.length && at < raw.length) {
    const wanted = value.charAt(offsets.length);
    ESCAPE.lastIndex = at;
    const escaped = hasEscapes ? ESCAPE.exec(raw)?.[0] : undefined;
    if (escaped || raw[at] === wanted || (raw[at] === "\n" && wanted === " ")) offsets.push(at);
    if (escaped?.startsWith("\\U") && /[\ud800-\udbff]/.test(wanted)) offsets.push(at);
    at += escaped?.length ?? 1;
  }
  while (offsets.length <= value.length) offsets.push(Math.min(at, raw.length));
  return offsets;
}
