// A node's `inputs` both order it and let it write `{{input.x}}`. Those of a merge node are also what it copies.
import type { Cleanup, Step } from "../../../ir/workflow.js";
import type { LoopExit } from "./patterns.js";
import type { Place } from "./places.js";

/** A step that becomes a node. */
export interface Node extends Place {
  step: Step;
  inputs: Set<Node>;
  loop?: Node;
  body: Node[];
  exit?: LoopExit;
  runOn?: Cleanup["on"];
  /** What a merge node copies. */
  sources?: Node[];
  /** Its place among nodes that run one at a time: those of a loop, or the post nodes. */
  turn?: number;
  /** It comes after all earlier turns by its inputs alone, so any of them may become a further input. */
  isChained?: boolean;
}

const takeTurns = (a: Node, b: Node) => a.loop === b.loop && a.turn !== undefined && b.turn !== undefined;

/** Whether `other` has always ended when `node` starts, as far as turns tell. */
const precedes = (other: Node, node: Node) => (other.turn ?? -1) < (node.turn ?? -1);

/** Makes `other` an input of `node`, if that changes nothing about the run. */
export function admit(node: Node, other: Node): boolean {
  if (node.inputs.has(other)) return true;
  if (node.sources || !canSee(node, other) || (takeTurns(node, other) && !node.isChained)) return false;
  node.inputs.add(other);
  return true;
}

/** Whether `other` may be named among the inputs of `node`. For a node outside its loop, the loop must name it too. */
export function canSee(node: Node, other: Node): boolean {
  if (node.loop === other.loop) return precedes(other, node);
  return node.loop !== undefined && admit(node.loop, other);
}

/**
 * Gives the nodes inputs by which flowai, which sorts by level and then by ID, runs them in this order.
 * Returns the merge nodes that it would run too early.
 */
export function chain(nodes: Node[]): Node[] {
  const sourcesInTurn = (node: Node) => node.sources?.filter((source) => takeTurns(node, source)) ?? [];
  // A merge node cannot wait for more than its sources, so the nodes since then must keep their levels low.
  let lowAfter = Number.POSITIVE_INFINITY;
  for (const [turn, node] of [...nodes.entries()].reverse()) {
    node.isChained = !node.sources && turn <= lowAfter;
    if (node.sources) lowAfter = Math.min(lowAfter, Math.max(-1, ...sourcesInTurn(node).map(({ turn = 0 }) => turn)));
  }
  const levels = new Map<Node, number>();
  const levelOf = (node: Node) => levels.get(node) ?? 0;
  return nodes.filter((node, turn) => {
    const previous = nodes[turn - 1];
    const follows = () =>
      !previous ||
      levelOf(previous) < levelOf(node) ||
      (levelOf(previous) === levelOf(node) && previous.name < node.name);
    if (node.sources) {
      levels.set(node, Math.max(0, ...sourcesInTurn(node).map((source) => levelOf(source) + 1)));
      return !follows();
    }
    if (previous && (node.isChained || !follows())) {
      const beside = !node.isChained && previous.name < node.name;
      const inputs = beside ? [...previous.inputs].filter((input) => takeTurns(node, input)) : [previous];
      for (const input of inputs) node.inputs.add(input);
      levels.set(node, levelOf(previous) + (beside ? 0 : 1));
    }
    return false;
  });
}

/** Whether anything orders the nodes of a loop, without which flowai refuses it. */
export const isOrdered = (body: Node[]): boolean =>
  body.length < 2 || body.some((node) => [...node.inputs].some((input) => takeTurns(node, input)));
