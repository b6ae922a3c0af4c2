import {
  isAlias,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseDocument,
  type YAMLError,
  type Node as YamlNode,
} from "yaml";
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import { spanning } from "../../ir/source.js";
import type { Primitive } from "../../ir/types.js";
import { LIMITS, LimitExceeded } from "../../support/limits.js";
import { pairsOf } from "./lookup.js";
import type { Region } from "./region.js";
import type { Node, Pair } from "./tree.js";

/** For the mistakes that an editor does not show. */
function helpForUnseen({ code, pos: [start] }: YAMLError, text: string): string | undefined {
  if (code === "TAB_AS_INDENT") return "Indent with spaces.";
  const [line = ""] = text.slice(text.lastIndexOf("\n", start) + 1).split("\n", 1);
  return line.includes("\u00a0")
    ? "This line has a no-break space, as text from a web page may. Type a plain one."
    : undefined;
}

/** Parses one YAML document, with its aliases and merge keys worked in. */
export function parseYaml(region: Region, diagnostics: Diagnostics): Node {
  const invalid: Node = { kind: "invalid", span: region.span(0, 0) };
  // The library's own test for repeated keys is quadratic, and `Fields` has a better message.
  const document = parseDocument(region.text, { uniqueKeys: false, prettyErrors: false });
  const [error] = document.errors;
  if (error) {
    const span = region.span(error.pos[0], Math.min(error.pos[1], region.text.length));
    if (error.code === "RESOURCE_EXHAUSTION")
      diagnostics.add("limit-exceeded", span, { what: `more than ${LIMITS.nesting} levels of nesting` });
    else
      diagnostics.add("invalid-yaml", span, {
        problem: error.message.replace(/^\w/, (first) => first.toLowerCase()),
        help: helpForUnseen(error, region.text),
      });
    if (!diagnostics.mentions) return invalid;
  }

  const anchors = new Map<string, YamlNode>();
  const targets = new Map<unknown, YamlNode | undefined>();
  let aliased = 0;

  function convert(node: unknown, near: number, depth: number, inAlias: boolean): Node {
    if (depth > LIMITS.nesting) throw new LimitExceeded(`more than ${LIMITS.nesting} levels of nesting`);
    if (inAlias && ++aliased > LIMITS.expandedValues)
      throw new LimitExceeded(`aliases that expand to more than ${LIMITS.expandedValues} values`);
    const [start, end] = (isNode(node) ? node.range : undefined) ?? [near, near];
    const span = region.span(start, end);
    const child = (inner: unknown) => convert(inner, start, depth + 1, inAlias);
    // An alias means the last anchor of its name before it, and the file is gone through in order.
    if (!inAlias && isAlias(node)) targets.set(node, anchors.get(node.source));
    else if (!inAlias && isNode(node) && node.anchor) anchors.set(node.anchor, node);
    if (isAlias(node)) {
      const target = targets.get(node);
      if (target) return convert(target, start, depth + 1, true);
      diagnostics.add("invalid-yaml", span, {
        problem: `no anchor is named \`${node.source}\``,
        help: "Put a text that begins with `*` in quotes.",
      });
      return { kind: "invalid", span };
    }
    // The library lets a block run on over the blank lines and comments after it.
    const upTo = (last: Node | undefined) =>
      last && isCollection(node) && !node.flow && last.span.end > span.start ? spanning(span, last.span) : span;
    if (isSeq(node)) {
      const items = node.items.map(child);
      return { kind: "list", items, span: upTo(items.at(-1)) };
    }
    if (isMap(node)) {
      const pairs = node.items.map(({ key, value }): Pair => {
        const name = child(key);
        return { key: { text: name.kind === "scalar" ? name.text.value : "", span: name.span }, value: child(value) };
      });
      return { kind: "mapping", pairs: withMerges(pairs), span: upTo(pairs.at(-1)?.value) };
    }
    const text = isScalar(node) ? (node.source ?? "") : "";
    const value = isScalar(node) ? asJsonScalar(node.value, text) : null;
    return {
      kind: "scalar",
      value,
      text: region.sourceText(text, start, end),
      quoted: isScalar(node) && node.type !== "PLAIN",
      span,
    };
  }

  try {
    return convert(document.contents, 0, 0, false);
  } catch (thrown) {
    if (!(thrown instanceof LimitExceeded)) throw thrown;
    diagnostics.add("limit-exceeded", invalid.span, { what: thrown.message });
    return invalid;
  }
}

/** What JSON cannot hold, such as `.inf`, stays the text that was written. */
export function asJsonScalar(value: unknown, text: string): Primitive | null {
  if (typeof value === "number")
    return Number.isFinite(value) && Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : text;
  return value === null || typeof value === "boolean" ? value : text;
}

function withMerges(pairs: Pair[]): Pair[] {
  const own = pairs.filter(({ key }) => key.text !== "<<");
  if (own.length === pairs.length) return pairs;
  const taken = new Set(own.map(({ key }) => key.text));
  const merged = pairs
    .filter(({ key }) => key.text === "<<")
    .flatMap(({ value }) => (value.kind === "list" ? value.items : [value]))
    .flatMap(pairsOf);
  return [...merged.filter(({ key }) => !taken.has(key.text) && taken.add(key.text)), ...own];
}
