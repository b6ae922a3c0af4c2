/** Something that GitHub works out. */
export const expression = (code: string): string => `\${{ ${code} }}`;

/** Whether GitHub would take `text` for more than text, or a one-line field would lose part of it. */
export const isPlain = (text: string): boolean => !/\$\{\{|\p{Cc}/u.test(text);

/** An author's words, on one line and with no expression in them. */
export const plain = (text: string): string =>
  text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .replace(/\$(?=\{\{)/g, "$ ")
    .trim();
