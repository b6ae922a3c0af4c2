import type { Mention, Mentions } from "../../diagnostics/mentions.js";
import type { Node } from "./tree.js";

/** Tells an editor that `node` is a name, or a list of names. */
export function mentionValues(
  mentions: Mentions | undefined,
  node: Node | undefined,
  meanings: Mention["meanings"],
): void {
  if (!mentions || !node) return;
  for (const item of node.kind === "list" ? node.items : [node])
    if (item.kind === "scalar") mentions.add({ text: item.text.value, span: item.span }, meanings);
}
