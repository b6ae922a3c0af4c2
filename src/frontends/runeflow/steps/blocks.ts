import { nearest } from "../../../../runtime-lib/nearest.js";
import { LIMITS } from "../../../support/limits.js";
import { withoutRepeats } from "../../shared/fields.js";
import type { Pair } from "../../shared/tree.js";
import type { Placed } from "../file.js";
import type { FileContext } from "./context.js";

export const typePair = ({ pairs }: Placed): Pair | undefined =>
  pairs.find(({ key }) => key.text === "type") ?? pairs.find(({ key }) => nearest(key.text, ["type"]));

function usesBlock(declaration: Placed): boolean {
  const type = typePair(declaration)?.value;
  return type?.kind === "scalar" && type.value === "block";
}

/** Gives a `type=block` step the keys of its template, under its own. Gives nothing if there is no such template. */
export function expandBlock(step: Placed, { file, loader: { diagnostics } }: FileContext): Placed | undefined {
  let expanded = step;
  const used = new Set<Placed>();
  while (usesBlock(expanded)) {
    const pairs = withoutRepeats(expanded.pairs, diagnostics);
    const reference = pairs.find(({ key }) => key.text === "block");
    if (reference?.value.kind !== "scalar") {
      if (!step.hasGaps && reference?.value.kind !== "invalid")
        diagnostics.add("missing-key", step.name.span, { key: "block", owner: "a `block` step", sample: "NAME" });
      return undefined;
    }
    const { text, span } = reference.value;
    const template = file.blocks.get(text.value);
    if (!template) {
      const declare = `Declare it with \`block ${text.value} type=KIND { … }\`, or import it.`;
      if (!file.hasGaps)
        diagnostics.add("unknown-reference", span, {
          what: "block",
          name: text.value,
          known: file.blocks.keys(),
          declare,
        });
      return undefined;
    }
    if (used.has(template)) {
      diagnostics.add("invalid-value", span, {
        key: "block",
        expected: "another block",
        found: "one that leads back here",
        help: "Give one of them a real `type`.",
      });
      return undefined;
    }
    if (used.add(template).size > LIMITS.includeDepth) {
      const what = `more than ${LIMITS.includeDepth} blocks, one built on another`;
      return void diagnostics.add("limit-exceeded", step.name.span, { what });
    }
    const own = pairs.filter((pair) => pair !== reference && pair !== typePair(expanded));
    const inherited = template.pairs.filter(({ key }) => !own.some((pair) => pair.key.text === key.text));
    const isLocal = template.guidance === expanded.guidance;
    const guidance = isLocal ? expanded.guidance : new Map([...template.guidance, ...expanded.guidance]);
    expanded = { ...expanded, pairs: [...inherited, ...own], guidance, hasGaps: expanded.hasGaps || template.hasGaps };
  }
  return expanded;
}
