import type { Route, Target } from "../../ir/routes.js";
import { block } from "./code.js";
import type { FlowNode } from "./dominators.js";

/** Beyond this, an `if` ends in a jump and what follows stays at its depth. */
const DEEPEST_ELSE = 6;

export interface SequenceParts {
  routes: readonly Route[];
  tree: ReadonlyMap<number, FlowNode>;
  /** The statements of a step. Those at the sequence's end must not run off their own end. */
  statements(index: number): string[];
  /** Whether the step takes its `onward` route, or, with `negated`, the other one. */
  test(index: number, negated: boolean): string;
  /** The statement for a step's jump to `fail`. */
  failure(index: number): string;
  label(index: number): string;
}

/**
 * Turns forward jumps into `if`, `else` and, where these do not suffice, labelled blocks. A step with one way in is
 * written where the jump to it stands, and a join after the step that dominates it (Ramsey, "Beyond Relooper").
 * So a `const` is in scope in every step that it dominates.
 */
export function structure({ routes, tree, statements, test, failure, label }: SequenceParts): string[] {
  const labels = new Map<FlowNode, string>();
  const nodeAt = (target: Target) => (target === "fail" ? undefined : tree.get(target));
  const inlined = (target: Target) => (nodeAt(target)?.isJoin ? undefined : nodeAt(target));

  /** Running off the end of the code for `start` leads to `follow`. */
  function from(start: FlowNode | undefined, follow: FlowNode | undefined, depth: number): string[] {
    const code: string[] = [];
    for (let node = start; node; ) {
      code.push(...statements(node.index));
      const { joins } = node;
      const { exit, next } = leave(node, joins[0] ?? follow, depth);
      if (joins.length === 0) {
        code.push(...exit);
        node = next;
        continue;
      }
      let inner = exit.concat(from(next, joins[0], depth + 1));
      for (const [position, join] of joins.entries()) {
        if (labels.has(join)) inner = [`${labels.get(join)}: ${block(inner)}`];
        if (join !== joins.at(-1)) inner = inner.concat(from(join, joins[position + 1], depth + 1));
      }
      for (const statement of inner) code.push(statement);
      node = joins.at(-1);
    }
    return code;
  }

  /** The code that leaves a step, and the step to write next, if that has no other way in. */
  function leave(
    { index }: FlowNode,
    follow: FlowNode | undefined,
    depth: number,
  ): { exit: string[]; next?: FlowNode } {
    const jump = (target: Target, after: FlowNode | undefined) => {
      const node = nodeAt(target);
      if (!node) return [failure(index)];
      if (node === after) return [];
      labels.set(node, labels.get(node) ?? label(node.index));
      return [`break ${labels.get(node)};`];
    };
    const arm = (target: Target, after: FlowNode | undefined) =>
      inlined(target) ? from(inlined(target), after, depth + 1) : jump(target, after);
    const onTo = (target: Target, before: string[] = []) => ({
      exit: inlined(target) ? before : [...before, ...jump(target, follow)],
      next: inlined(target),
    });

    const { onward, otherwise } = routes[index] ?? {};
    if (onward === undefined || otherwise === undefined || onward === otherwise) {
      const only = onward ?? otherwise;
      return only === undefined ? { exit: [] } : onTo(only);
    }
    const rejoins = (target: Target) => inlined(target)?.rejoins ?? (follow !== undefined && nodeAt(target) === follow);
    if (depth < DEEPEST_ELSE && rejoins(onward) && rejoins(otherwise)) {
      const [yes, no] = [arm(onward, follow), arm(otherwise, follow)];
      if (yes.length === 0) return { exit: [`if (${test(index, true)}) ${block(no)}`] };
      return { exit: [`if (${test(index, false)}) ${block(yes)}${no.length > 0 ? ` else ${block(no)}` : ""}`] };
    }
    // The shorter way out becomes a guard, which keeps the nesting shallow.
    const weight = (target: Target) =>
      inlined(target)?.size ?? (depth < DEEPEST_ELSE && rejoins(target) ? Number.POSITIVE_INFINITY : 0);
    const negated = weight(otherwise) < weight(onward);
    const guard = `if (${test(index, negated)}) ${block(arm(negated ? otherwise : onward, undefined))}`;
    return onTo(negated ? onward : otherwise, [guard]);
  }

  return from(tree.get(0), undefined, 0);
}
