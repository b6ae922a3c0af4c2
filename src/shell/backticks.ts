import { forEachChild, type ParsedScript, parse, type SyntaxNode } from "unbash";
import { marksIn } from "./marks.js";

/**
 * Rewrites each `` `…` `` that holds a mark as `$(…)`. Backticks take one layer of backslashes off their text,
 * and shells differ on how, so nothing could be escaped reliably inside them.
 */
export function withoutBackticks(source: string, tree: ParsedScript): { source: string; tree: ParsedScript } {
  if (!source.includes("`")) return { source, tree };
  let rewritten = "";
  let at = 0;
  function visit(node: SyntaxNode): void {
    const isSubstitution = node.type === "CommandExpansion" || node.type === "ArithmeticCommandExpansion";
    if (!isSubstitution || !node.text.startsWith("`")) forEachChild(node, visit);
    // A here-document's body comes after the rest of its line, so what is passed over here waits for the next round.
    else if (node.pos >= at && marksIn(node.text).length > 0) {
      rewritten += `${source.slice(at, node.pos)}$( ${node.script?.source ?? node.text.slice(1, -1)}\n)`;
      at = node.end;
    }
  }
  visit(tree);
  if (at === 0) return { source, tree };
  rewritten += source.slice(at);
  return withoutBackticks(rewritten, parse(rewritten));
}
