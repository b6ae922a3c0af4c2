// Lists, mappings and scalars with their places in the file: what any format's text is parsed into first.
import type { Name, SourceText, Span } from "../../ir/source.js";
import type { Json, Primitive } from "../../ir/types.js";

export interface Scalar {
  kind: "scalar";
  value: Primitive | null;
  /** The scalar as text, which for `1.10` is not `String(value)`. */
  text: SourceText;
  quoted: boolean;
  span: Span;
}

export const scalar = (text: SourceText, value: Scalar["value"], quoted: boolean): Scalar => ({
  kind: "scalar",
  value,
  text,
  quoted,
  span: text.span,
});

export interface List {
  kind: "list";
  items: Node[];
  span: Span;
}

export interface Pair {
  key: Name;
  value: Node;
}

export interface Mapping {
  kind: "mapping";
  pairs: Pair[];
  span: Span;
}

/** `invalid` stands for something that has been reported already. */
export type Node = Scalar | List | Mapping | { kind: "invalid"; span: Span };

export function toJson(node: Node): Json {
  if (node.kind === "list") return node.items.map(toJson);
  if (node.kind === "mapping") return Object.fromEntries(node.pairs.map(({ key, value }) => [key.text, toJson(value)]));
  return node.kind === "scalar" ? node.value : null;
}

export const isEmpty = (node: Node): boolean => node.kind === "scalar" && node.value === null;

export function describeNode(node: Node): string {
  if (node.kind !== "scalar") return `a ${node.kind}`;
  if (node.text.value === "") return "empty";
  const shown = node.text.value.length > 40 ? `${node.text.value.slice(0, 40)}…` : node.text.value;
  return `\`${node.quoted ? JSON.stringify(shown) : shown}\``;
}
