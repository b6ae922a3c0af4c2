// Data as YAML that looks written by hand: `|` texts, short lists on one line, and comments.
import { Document, type Node, Pair, Scalar, YAMLMap, YAMLSeq } from "yaml";

/** A value that stands apart: after a blank line, and with comments above it and on its first lines. */
export class Paragraph {
  constructor(
    readonly value: unknown,
    readonly comments: { above?: string[]; inside?: string[] } = {},
  ) {}
}

const LONGEST_INLINE_LIST = 80;
/** What a `|` text or a plain one cannot hold, or would hide from its reader. */
const NEEDS_ESCAPES = /[^\P{Cc}\n\t]|[\p{Cs}\u2028\u2029\ufeff]|^\s|(^|\n)[ \t]*\n$|\n[ \t]+$/u;

/** Keys whose value is `undefined` are left out. A `Map` keeps its order even where keys look like numbers. */
export function yamlText(root: object, heading: string[] = []): string {
  // Upstream tools may read YAML 1.1, where `yes` and `on` are no texts.
  const document = new Document(undefined, { compat: "yaml-1.1" });
  document.contents = nodeOf(root);
  document.commentBefore = commentOf(heading);
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true });
}

export function annotateYaml(text: string, notes: string[]): string {
  return `${notes.map((note) => `# ${note}\n`).join("")}\n${text}`;
}

function nodeOf(value: unknown): Node {
  if (value instanceof Paragraph) {
    const node = nodeOf(value.value);
    const first = node instanceof YAMLMap ? (node.items[1] ?? node.items[0]) : undefined;
    if (first?.key instanceof Scalar) first.key.commentBefore ??= commentOf(value.comments.inside);
    return node;
  }
  if (Array.isArray(value)) return listOf(value);
  if (typeof value === "object" && value !== null) return mappingOf(value);
  const scalar = new Scalar(value);
  if (typeof value === "string" && NEEDS_ESCAPES.test(value)) scalar.type = Scalar.QUOTE_DOUBLE;
  else if (typeof value === "string" && value.includes("\n")) scalar.type = Scalar.BLOCK_LITERAL;
  return scalar;
}

function listOf(items: unknown[]): YAMLSeq {
  const list = new YAMLSeq();
  list.items = items.map((item, index) => placed(nodeOf(item), item, index));
  const isWord = (item: unknown) => typeof item !== "object" && !String(item).includes("\n");
  list.flow = items.every(isWord) && items.join(", ").length <= LONGEST_INLINE_LIST;
  return list;
}

function mappingOf(object: object): YAMLMap {
  const mapping = new YAMLMap();
  const entries: [string, unknown][] = object instanceof Map ? [...object] : Object.entries(object);
  mapping.items = entries
    .filter(([, value]) => value !== undefined)
    .map(([name, value], index) => {
      const key = new Scalar(name);
      if (NEEDS_ESCAPES.test(name) || name.includes("\n") || name === "<<") key.type = Scalar.QUOTE_DOUBLE;
      return new Pair(placed(key, value, index), nodeOf(value));
    });
  return mapping;
}

/** `start` is the node with which `value` begins: its key, or itself in a list. */
function placed(start: Node, value: unknown, index: number): Node {
  if (!(value instanceof Paragraph)) return start;
  start.spaceBefore = index > 0;
  start.commentBefore = commentOf(value.comments.above);
  return start;
}

/** The library writes a lone space as a bare `#`. */
const commentOf = (lines: string[] = []) => lines.map((line) => line || " ").join("\n") || null;
