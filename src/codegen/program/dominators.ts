import { type Route, targetsOf } from "../../ir/routes.js";

export interface FlowNode {
  index: number;
  /** The last node that every path to this one passes. */
  parent: FlowNode | undefined;
  depth: number;
  /** Several jumps lead here. */
  isJoin: boolean;
  /** The joins whose parent this is, in order. */
  joins: FlowNode[];
  /** The number of nodes that can be reached only through this one. */
  size: number;
  /** Some path from here leads to a node that can also be reached another way. */
  rejoins: boolean;
}

/** The dominator tree of a sequence, by index, with its end as the last node. Unreachable steps have no node. */
export function dominatorTree(routes: readonly Route[]): Map<number, FlowNode> {
  const create = (index: number, parent?: FlowNode): FlowNode => ({
    index,
    parent,
    depth: 0,
    isJoin: false,
    joins: [],
    size: 1,
    rejoins: false,
  });
  const nodes = new Map([[0, create(0)]]);
  const ordered: FlowNode[] = [];
  // Jumps go forward, so a node's predecessors have all been seen when its turn comes.
  for (let index = 0; index <= routes.length; index++) {
    const node = nodes.get(index);
    if (!node) continue;
    ordered.push(node);
    node.depth = (node.parent?.depth ?? -1) + 1;
    if (node.isJoin) node.parent?.joins.push(node);
    for (const target of targetsOf(routes[index] ?? {})) {
      const known = nodes.get(target);
      if (known) Object.assign(known, { isJoin: true, parent: commonAncestor(known.parent, node) });
      else nodes.set(target, create(target, node));
    }
  }

  const shallowest = new Map<FlowNode, number>();
  for (const node of ordered.toReversed()) {
    const exits = targetsOf(routes[node.index] ?? {}).map((target) => nodes.get(target)?.parent?.depth ?? 0);
    const depth = Math.min(node.depth, shallowest.get(node) ?? node.depth, ...exits);
    node.rejoins = depth < node.depth;
    if (node.index === routes.length) node.size = routes.length + 1; // The way to the end is the main line.
    if (!node.parent) continue;
    node.parent.size += node.size;
    shallowest.set(node.parent, Math.min(depth, shallowest.get(node.parent) ?? depth));
  }
  return nodes;
}

function commonAncestor(a: FlowNode | undefined, b: FlowNode | undefined): FlowNode | undefined {
  let [left, right] = [a, b];
  while (left && right && left !== right) {
    if (left.index > right.index) left = left.parent;
    else right = right.parent;
  }
  return left;
}

/** Whether every path to `later` passes `earlier`. */
export function dominates(earlier: FlowNode, later: FlowNode): boolean {
  return commonAncestor(earlier, later) === earlier;
}
