import type { Span } from "../../../ir/source.js";
import type { Region } from "../../shared/region.js";
import { Problem } from "./problem.js";

const TAB_WIDTH = 4;
const TRIVIA = /\s+|#[^\n]*/y;

export const widthOf = (indentation: string): number => indentation.replaceAll("\t", " ".repeat(TAB_WIDTH)).length;

/** A position in a fence's text. All patterns given to it are sticky. */
export class Cursor {
  position = 0;
  readonly text: string;

  constructor(readonly region: Region) {
    this.text = region.text;
  }

  get char(): string {
    return this.text.charAt(this.position);
  }

  peek(pattern: RegExp, at = this.position): string | undefined {
    return this.sees(pattern, at) ? this.text.slice(at, pattern.lastIndex) : undefined;
  }

  sees(pattern: RegExp, at = this.position): boolean {
    pattern.lastIndex = at;
    return pattern.test(this.text);
  }

  take(pattern: RegExp): string | undefined {
    const match = this.peek(pattern);
    this.position += match?.length ?? 0;
    return match;
  }

  skipSpaces(): void {
    this.take(/[ \t\u00a0]+/y);
  }

  /** Where the next thing is that is neither white space nor a comment. */
  nextContent(from = this.position): number {
    let at = from;
    while (this.sees(TRIVIA, at)) at = TRIVIA.lastIndex;
    return at;
  }

  skipTrivia(): void {
    this.position = this.nextContent();
  }

  lineEnd(at = this.position): number {
    const newline = this.text.indexOf("\n", at);
    return newline === -1 ? this.text.length : newline;
  }

  /** What stands before `at` on its line. */
  linePrefix(at = this.position): string {
    return at === 0 ? "" : this.text.slice(this.text.lastIndexOf("\n", at - 1) + 1, at);
  }

  column(at = this.position): number {
    return widthOf(this.linePrefix(at));
  }

  spanFrom(start: number): Span {
    return this.region.span(start, this.position);
  }

  /** The word at the position, for a message about it. */
  spanOfWord(): Span {
    return this.region.span(this.position, this.position + (this.peek(/[\p{L}\p{N}_-]+|\S/uy)?.length ?? 0));
  }

  fail(message: string, help: string, span = this.spanOfWord()): never {
    throw new Problem((diagnostics) => diagnostics.add("syntax-error", span, { message, help }));
  }
}
