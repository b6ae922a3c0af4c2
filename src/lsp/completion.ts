import type { Meaning } from "../diagnostics/mentions.js";
import type { Source, Span } from "../ir/source.js";
import { finishings, leadingWord, PROBE } from "./half-typed.js";
import type { Reading } from "./reading.js";

export interface Completion {
  meaning: Meaning;
  /** What to write, and in place of what. */
  text: string;
  span: Span;
  /** What an editor is to match the typed part of `span` against. */
  filterText: string;
}

/** `read` checks the workflow with another text for `source`. */
export async function completionsAt(
  source: Source,
  offset: number,
  read: (text: string) => Promise<Reading>,
): Promise<Completion[]> {
  for (const text of finishings(source.text, offset)) {
    const reading = await read(text);
    const mention = reading.mentionAt(source.path, offset + 1);
    if (!mention?.name.text.includes(PROBE)) continue;
    const { start, end } = mention.name.span;
    const span = { source, start, end: end - PROBE.length };
    // The parser has taken the line's made-up end, or the next line, for a part of the name.
    if (source.text.slice(span.start, span.end) !== mention.name.text.replace(PROBE, "")) continue;
    if (mention.name.text.includes("\n")) continue;
    const offered = reading
      .meaningsOf(mention)
      .filter(({ name, isOutOfPlace }) => !isOutOfPlace && !name.includes(PROBE));
    return offered.map((meaning) => {
      const needsBrackets =
        mention.isMember && source.text[start - 1] === "." && leadingWord(meaning.name) !== meaning.name;
      return needsBrackets
        ? {
            meaning,
            text: `[${JSON.stringify(meaning.name)}]`,
            span: { ...span, start: start - 1 },
            filterText: `.${meaning.name}`,
          }
        : { meaning, text: meaning.name, span, filterText: meaning.name };
    });
  }
  return [];
}
