// Looks into a file before it is read. Nothing here reports a mistake.
import type { Node, Pair } from "./tree.js";

export const pairsOf = (node: Node | undefined): Pair[] => (node?.kind === "mapping" ? node.pairs : []);

export function childOf(node: Node | undefined, name: string): Node | undefined {
  return pairsOf(node).find(({ key }) => key.text === name)?.value;
}

export function itemsOf(node: Node | undefined, name: string): Node[] {
  const list = childOf(node, name);
  return list?.kind === "list" ? list.items : [];
}

export function keysOf(node: Node | undefined): string[] {
  return pairsOf(node).map(({ key }) => key.text);
}
