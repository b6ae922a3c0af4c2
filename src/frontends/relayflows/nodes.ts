// Looks into a file before it is read. Nothing here reports a mistake.
import type { Node } from "../shared/tree.js";

export function childOf(node: Node | undefined, name: string): Node | undefined {
  return node?.kind === "mapping" ? node.pairs.find(({ key }) => key.text === name)?.value : undefined;
}

export function itemsOf(node: Node | undefined, name: string): Node[] {
  const list = childOf(node, name);
  return list?.kind === "list" ? list.items : [];
}

export function keysOf(node: Node | undefined): string[] {
  return node?.kind === "mapping" ? node.pairs.map(({ key }) => key.text) : [];
}
