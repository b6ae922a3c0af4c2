// Plain text as Notion's paragraphs, within its limits on a request.

const LONGEST_TEXT = 2000;
const LONGEST_LIST = 100;
/** Of the 500 KB that a request may have, this leaves room for a page's title. */
const MOST_BYTES = 400_000;
/** In JSON a character takes up to six bytes, so a block of this many texts fits any request. */
const TEXTS_IN_BLOCK = 30;

type RichText = { text: { content: string } }[];

export interface Paragraph {
  type: "paragraph";
  paragraph: { rich_text: RichText };
}

/** Notion counts UTF-16 units, as `length` does. No character is cut in two. */
export function richText(text: string): RichText {
  const pieces = text.match(new RegExp(`[^]{1,${LONGEST_TEXT}}(?<![\\ud800-\\udbff])`, "g")) ?? [];
  return pieces.map((content) => ({ text: { content } }));
}

/** A paragraph for each stretch between blank lines, in one or more groups that each fit one request. */
export function paragraphBatches(content: string): Paragraph[][] {
  const batches: Paragraph[][] = [];
  let [batch, bytes]: [Paragraph[], number] = [[], 0];
  for (const texts of content.replaceAll("\r\n", "\n").split("\n\n").map(richText)) {
    while (texts.length > 0) {
      const block: Paragraph = { type: "paragraph", paragraph: { rich_text: texts.splice(0, TEXTS_IN_BLOCK) } };
      const size = Buffer.byteLength(JSON.stringify(block));
      if (batch.length === LONGEST_LIST || bytes + size > MOST_BYTES) {
        batches.push(batch);
        [batch, bytes] = [[], 0];
      }
      batch.push(block);
      bytes += size;
    }
  }
  return [...batches, batch];
}
