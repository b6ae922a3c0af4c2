// Tells an editor about the places that name a step, a part of its output, an input or an agent.
import { declaredIn, type Meaning, type Mentions, stepNamed } from "../../diagnostics/mentions.js";
import { fieldNames, fieldOf, itemOf } from "../../ir/members.js";
import type { Schema } from "../../ir/schema.js";
import type { Type } from "../../ir/types.js";
import { childOf, itemsOf, pairsOf } from "../shared/lookup.js";
import { mentionValues } from "../shared/mention-values.js";
import { type Mapping, type Node, toJson } from "../shared/tree.js";
import type { Context, Earlier } from "./context.js";

const keysAsMeanings = (node: Node | undefined) => (): Meaning[] =>
  pairsOf(node).map(({ key }) => ({ name: key.text, kind: "field", declaredAt: key.span }));

/** For when all steps have been read. */
export function mentionReferences(mentions: Mentions, root: Mapping, { dialect, earlier }: Context): void {
  const items = itemsOf(root, "steps");
  const stepsThat = (fits: (position: number, step: Earlier | undefined) => boolean) => () =>
    items.flatMap((item, position) => {
      const id = childOf(item, "id");
      if (id?.kind !== "scalar") return [];
      return stepNamed({ text: id.text.value, span: id.span }, !fits(position, earlier.get(id.text.value)));
    });
  for (const [own, item] of items.entries()) {
    const [input, check] = [childOf(item, "input"), childOf(item, "verification")];
    const others = stepsThat((position) => position !== own);
    const commands = stepsThat((position, step) => position < own && step?.type === "deterministic");
    const bindable = stepsThat((position, step) => position < own && step?.output?.schema !== undefined);
    mentionValues(mentions, childOf(item, dialect.key("dependsOn")), others);
    mentionValues(mentions, childOf(item, "agent"), keysAsMeanings(childOf(root, "agents")));
    mentionValues(mentions, childOf(check, "ids"), commands);
    mentionValues(mentions, childOf(check, "input_key"), keysAsMeanings(input));
    for (const { value: binding } of pairsOf(input)) {
      const source = childOf(binding, "step");
      mentionValues(mentions, source, bindable);
      const schema = source && earlier.get(String(toJson(source)))?.output?.schema;
      if (schema) mentionPath(mentions, itemsOf(binding, "path"), schema);
    }
  }
}

function mentionPath(mentions: Mentions, parts: Node[], schema: Schema): void {
  const path = parts.map(toJson).map((part) => (typeof part === "string" ? part : "[]"));
  for (const [depth, part] of parts.entries())
    mentionValues(mentions, part, () => fieldsAt(schema, path.slice(0, depth)));
}

function fieldsAt(schema: Schema, path: string[]): Meaning[] {
  const type = path.reduce<Type | undefined>(
    (outer, name) => outer && (name === "[]" ? itemOf(outer) : fieldOf(outer, name)?.type),
    schema.type,
  );
  // A path cannot read the `length` of a list or a text.
  if (!type || type.kind === "array" || type.kind === "string") return [];
  return fieldNames(type).map((name) => ({
    name,
    kind: "field",
    ...fieldOf(type, name),
    ...declaredIn(schema, [...path, name]),
  }));
}
