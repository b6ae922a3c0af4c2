import type { Command, Expression } from "../ir/expressions.js";

/** Private-use characters, which a shell parser takes as part of a word. */
const MARK = /\uE000\d+\uE001/g;

/** A command as plain shell, with a mark where each value goes. */
export class MarkedCommand {
  readonly source: string;
  readonly values: Expression[] = [];
  /** For each placeholder: where it ends in `source`, and how far the author's text is ahead from there on. */
  private readonly shifts: { end: number; by: number }[] = [];

  constructor({ text, placeholders }: Command) {
    let source = "";
    let at = 0;
    // The author's own U+E000 must not read as a mark, so it travels as a value.
    const plain = (part: string) =>
      part.replace(/\uE000(?=\d*\uE001)/g, (char) => this.mark({ kind: "literal", value: char, span: text.span }));
    for (const { start, end, value } of placeholders) {
      const isBraces = value.kind === "literal" && /^[{}]+$/.test(String(value.value));
      source += plain(text.value.slice(at, start)) + (isBraces ? value.value : this.mark(value));
      at = end;
      this.shifts.push({ end: source.length, by: end - source.length });
    }
    this.source = source + plain(text.value.slice(at));
  }

  private mark(value: Expression): string {
    return `\uE000${this.values.push(value) - 1}\uE001`;
  }

  /** An offset in `source`, as one in the author's text. */
  unmarked(offset: number): number {
    return offset + (this.shifts.findLast(({ end }) => end <= offset)?.by ?? 0);
  }
}

export function marksIn(text: string): number[] {
  return text.match(MARK)?.map((mark) => Number(mark.slice(1, -1))) ?? [];
}

export function isOneMark(text: string): boolean {
  return /^\uE000\d+\uE001$/.test(text);
}

/** `replace` gets each mark with the run of backslashes and dollar signs right before it. */
export function replaceMarks(text: string, replace: (index: number, before: string) => string): string {
  return text.replace(/(?<![\\$])([\\$]*)\uE000(\d+)\uE001/g, (_, before: string, index: string) =>
    replace(Number(index), before),
  );
}
