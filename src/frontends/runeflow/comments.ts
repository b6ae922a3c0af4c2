import type { Source } from "../../ir/source.js";
import type { Comment } from "../comments.js";
import { isWorkflowFence } from "./document.js";
import { parseMarkdown } from "./markdown.js";

/** Further right than a step's keys, a `#` may be part of a text. In frontmatter that is so of any indented one. */
const OWN_LINE = { code: /(?<=^ {0,2})#(.*)/gm, yaml: /^#(.*)/gm };

/** The comments of the frontmatter and the fences that have a line to themselves. */
export function markdownComments({ text }: Source): Comment[] {
  const leaves = parseMarkdown(text).filter((leaf) => leaf.type === "yaml" || isWorkflowFence(leaf));
  return leaves.flatMap(({ type, start, end }) =>
    Array.from(text.slice(start, end).matchAll(OWN_LINE[type === "yaml" ? type : "code"]), (match) => ({
      text: (match[1] ?? "").trimEnd(),
      start: start + match.index,
    })),
  );
}
