// Completion is asked for in the middle of a line that does not parse yet. These are ways to finish that line,
// so that the frontends can read it. None needs to be right: one that they make no sense of is passed over.

/** Put in at the cursor, so that there is a name there, and one that nothing else has. */
export const PROBE = "wfcCursor";

const CLOSERS: Record<string, string> = { '"': '"', "'": "'", "(": ")", "[": "]", "{": "}" };

export const leadingWord = (text: string): string => /^[\p{L}\p{N}\p{M}_$-]*/u.exec(text)?.[0] ?? "";

/** The text with `PROBE` at `offset`: first with the line as it is, and then with the likely ends for it. */
export function finishings(text: string, offset: number): string[] {
  const [before, after] = [text.slice(0, offset), text.slice(offset)];
  const word = leadingWord(after);
  const [rest = ""] = after.slice(word.length).split("\n", 1);
  const closers = closersOf(before.slice(before.lastIndexOf("\n") + 1));
  const [, quote, outer] = /^(["']?)(.*)/.exec(closers) ?? [];
  const ends = [
    rest,
    closers,
    // The name is a key, or the first arm of `a ? b : c`.
    `${quote}: 0${outer}`,
    // The text is closed on a later line.
    ...(closers.startsWith("}}") ? [`}}${rest}`] : []),
    // A bracket was opened on an earlier line.
    `${closers} }`,
    `${closers} ]`,
  ];
  const below = after.slice(word.length + rest.length);
  return Array.from(new Set(ends), (end) => before + PROBE + word + end + below);
}

/** What closes the quotes and brackets that `line` leaves open. */
function closersOf(line: string): string {
  const open: string[] = [];
  // Escapes and apostrophes open nothing.
  for (const char of line.replace(/\\.|(?<=\p{L})'(?=\p{L})/gu, "")) {
    const closed = open.lastIndexOf(char);
    const closer = CLOSERS[char];
    if (closed !== -1) open.length = closed;
    else if (closer) open.push(closer);
  }
  return open.reverse().join("");
}
