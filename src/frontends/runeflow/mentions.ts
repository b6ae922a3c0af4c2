// Tells an editor about the names that stand as values of a declaration's keys.

import { TOOLS } from "../../builtins/tools.js";
import { type Meaning, type Mentions, stepNamed, toolNamed, words } from "../../diagnostics/mentions.js";
import type { Expression } from "../../ir/expressions.js";
import { mentionValues } from "../shared/mention-values.js";
import { toJson } from "../shared/tree.js";
import type { ParsedFile, Placed } from "./file.js";
import type { ValueReader } from "./values.js";

export function mentionReferences(mentions: Mentions, { declarations, blocks }: ParsedFile): void {
  const steps = declarations.filter(({ keyword }) => keyword !== "output");
  const meaningsFor = (own: Placed): Record<string, () => Meaning[]> => {
    const others = () => steps.map((step) => stepNamed(step.name, step === own));
    const targets = () => {
      const position = steps.indexOf(own);
      return [...steps.map(({ name }, index) => stepNamed(name, index <= position)), ...words(["end", "fail"])];
    };
    return {
      ...Object.fromEntries(["next", "fallback", "then", "else"].map((key) => [key, targets])),
      needs: others,
      steps: others,
      tool: () => [...mentions.ownTools(), ...builtInTools()],
      block: () => Array.from(blocks, ([name, block]) => ({ name, kind: "block", declaredAt: block.name.span })),
      docs: () =>
        Array.from(own.guidance, ([name, { text, span }]) => ({ name, kind: "block", about: text, declaredAt: span })),
    };
  };
  for (const declaration of [...steps, ...blocks.values()]) {
    const table = new Map(Object.entries(meaningsFor(declaration)));
    for (const { key, value } of declaration.pairs) {
      const meanings = table.get(key.text);
      if (meanings) mentionValues(mentions, value, meanings);
    }
  }
}

/** What is still being written lacks some keys, or a user, and its author wants help with the keys that it has. */
export const readsOf = ({ pairs }: Placed, values: ValueReader): Expression[] =>
  pairs.map(({ key, value }) => (key.text === "if" ? values.expression(value) : values.value(value)));

export function readsOfUnusedBlocks({ declarations, blocks }: ParsedFile, values: ValueReader): Expression[] {
  const pairs = [...declarations, ...blocks.values()].flatMap((declaration) => declaration.pairs);
  const used = new Set(pairs.filter(({ key }) => key.text === "block").map(({ value }) => toJson(value)));
  return [...blocks].flatMap(([name, block]) => (used.has(name) ? [] : readsOf(block, values)));
}

const builtInTools = () => Array.from(TOOLS, ([name, { input, output }]) => toolNamed(name, input, output));
