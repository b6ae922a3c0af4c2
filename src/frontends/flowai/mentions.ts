// Tells an editor about the places that name a node, an argument or a variable.
import { type Meaning, type Mentions, stepNamed, words } from "../../diagnostics/mentions.js";
import { type SourceText, spanWithin } from "../../ir/source.js";
import { INTEGER, STRING } from "../../ir/types.js";
import { pairsOf } from "../shared/lookup.js";
import { mentionValues } from "../shared/mention-values.js";
import type { Context } from "./context.js";
import type { FlowNode } from "./outline.js";

export const PLAIN_NAMES = {
  node_dir: "This node's folder.",
  run_dir: "The run's folder.",
  run_id: "The run's ID.",
  "loop.iteration": "The round of the loop around this node.",
};
export const PREFIXES = ["input", "args", "env"];

export function mentionNodes(mentions: Mentions, { graph, top }: Context): void {
  const among = (nodes: Iterable<FlowNode>) => Array.from(nodes, ({ name }) => stepNamed(name));
  for (const node of graph.nodes) {
    const { fields, loop, body } = node;
    mentionValues(mentions, fields.node("inputs"), () => {
      const outer = loop ? Array.from(graph.inputsOf(loop).edges.values(), ({ from }) => from) : [];
      const inReach = [...(loop?.body ?? graph.top).values(), ...outer];
      return inReach.map((other) => stepNamed(other.name, other === node));
    });
    mentionValues(mentions, fields.node("condition_node"), () => among(body.values()));
  }
  for (const { value } of pairsOf(top.node("phases"))) mentionValues(mentions, value, () => among(graph.top.values()));
}

/** The name of a placeholder, which stands at `start` in `text`. */
export function mentionPlaceholder(
  context: Context,
  node: FlowNode | undefined,
  { text, start, name }: { text: SourceText; start: number; name: string },
): void {
  const prefix = [...PREFIXES, "loop"].find((known) => name.startsWith(`${known}.`));
  const skipped = prefix ? prefix.length + 1 : 0;
  const span = spanWithin(text, start + skipped, start + name.length);
  context.diagnostics.mentions?.add({ text: name.slice(skipped), span }, () => meaningsAfter(prefix, context, node));
}

function meaningsAfter(prefix: string | undefined, { graph, args, top }: Context, node?: FlowNode): Meaning[] {
  const text = (name: string, about?: string): Meaning => ({ name, kind: "field", type: STRING, about });
  switch (prefix) {
    case "input": {
      const edges = node && graph.inputsOf(node).edges;
      return graph.nodes.map(({ name }) => ({
        ...text(name.text, `The folder of \`${name.text}\`.`),
        declaredAt: name.span,
        isOutOfPlace: !edges?.has(name.text),
      }));
    }
    case "args":
      return Array.from(new Set([...args, "prompt"]), (name) => text(name, `Given as \`--${name}\`.`));
    case "env":
      return [node?.fields, top]
        .flatMap((owner) => pairsOf(owner?.node("env")))
        .map(({ key }) => ({ ...text(key.text), declaredAt: key.span }));
    case "loop":
      return [{ ...text("iteration", PLAIN_NAMES["loop.iteration"]), type: INTEGER }];
    default: {
      const plain = Object.entries(PLAIN_NAMES).filter(([name]) => !name.includes("."));
      const prefixes = [...PREFIXES, ...(node?.loop ? ["loop"] : []), "file", "flow_file"];
      return [...plain.map(([name, about]) => text(name, about)), ...words(prefixes)];
    }
  }
}
