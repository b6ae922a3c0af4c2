// Tells an editor about the names that stand as values of a declaration's keys.
import { TOOLS } from "../../builtins/tools.js";
import { type Meaning, type Mentions, stepNamed, words } from "../../diagnostics/mentions.js";
import { formatType } from "../../ir/format-type.js";
import { mentionValues } from "../shared/mention-values.js";
import type { ParsedFile, Placed } from "./file.js";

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
      tool: tools,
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

const tools = (): Meaning[] =>
  Array.from(TOOLS, ([name, { input, output }]) => ({
    name,
    kind: "tool",
    type: output,
    about: input ? `Takes \`${formatType(input)}\`.` : "Takes anything.",
  }));
