import { nearest } from "../../../runtime-lib/nearest.js";
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import type { Name } from "../../ir/source.js";
import { LIMITS } from "../../support/limits.js";
import type { Placed } from "./file.js";

export interface Nested {
  declaration: Placed;
  children: Nested[];
}

/** Puts the declarations that follow a `parallel` or a `loop` under it, as its `steps` list says. */
export function nest(declarations: Placed[], diagnostics: Diagnostics): { roots: Nested[]; hasGaps: boolean } {
  let position = 0;
  let hasGaps = false;
  /** For each name taken so far, its position. */
  const taken = new Map<string, number>();

  function take(declaration: Placed, depth: number): Nested {
    const start = position++;
    taken.set(declaration.name.text, start);
    const listed = childNames(declaration);
    const children: Nested[] = [];
    if (listed.length > 0 && depth >= LIMITS.nesting) {
      const what = `more than ${LIMITS.nesting} groups of steps in one another`;
      if (!hasGaps) diagnostics.add("limit-exceeded", declaration.name.span, { what });
      hasGaps = true;
      return { declaration, children };
    }
    const names = new Set(listed.map((name) => name.text));
    const own = new Set<string>();
    let isReported = false;
    for (const name of listed) {
      const next = declarations[position];
      // The list may also spell out the steps of a group inside it.
      if (!isReported && (taken.get(name.text) ?? -1) > start && !own.has(name.text)) continue;
      if (next?.name.text !== name.text && !isReported) {
        const details = { group: declaration.name.text, expected: name.text, found: next?.name.text };
        diagnostics.add(
          "misplaced-child",
          name.span,
          details,
          next && { span: next.name.span, label: "declared here" },
        );
        isReported = hasGaps = true;
      }
      if (!next || !(names.has(next.name.text) || nearest(name.text, [next.name.text]))) continue;
      own.add(next.name.text);
      children.push(take(next, depth + 1));
    }
    return { declaration, children };
  }

  const roots: Nested[] = [];
  for (let next = declarations[position]; next; next = declarations[position]) roots.push(take(next, 0));
  return { roots, hasGaps };
}

function childNames({ keyword, pairs }: Placed): Name[] {
  const node =
    keyword === "parallel" || keyword === "loop"
      ? pairs.find(({ key }) => nearest(key.text, ["steps"]))?.value
      : undefined;
  const items = node?.kind === "list" ? node.items : node ? [node] : [];
  return items.flatMap((item) =>
    item.kind === "scalar" && item.value !== null ? { text: item.text.value, span: item.span } : [],
  );
}
