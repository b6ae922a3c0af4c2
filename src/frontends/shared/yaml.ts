import {
  type Alias,
  isAlias,
  isNode,
  isScalar,
  isSeq,
  parseDocument,
  type YAMLError,
  type Node as YamlNode,
} from "yaml";
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import { type Span, spanning } from "../../ir/source.js";
import type { Primitive } from "../../ir/types.js";
import { LIMITS, LimitExceeded } from "../../support/limits.js";
import { pairsOf } from "./lookup.js";
import type { Region } from "./region.js";
import { type Node, type Pair, scalar } from "./tree.js";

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
  const targets = new Map<Alias, YamlNode | undefined>();
  let aliased = 0;

  function convert(node: unknown, near: number, depth: number, inAlias: boolean): Node {
    if (depth > LIMITS.nesting) throw new LimitExceeded(`more than ${LIMITS.nesting} levels of nesting`);
    if (inAlias && ++aliased > LIMITS.expandedValues)
      throw new LimitExceeded(`aliases that expand to more than ${LIMITS.expandedValues} values`);
    if (!isNode(node)) return scalar(region.sourceText("", near, near), null, false);
    const start = node.range?.[0] ?? near;
    const end = node.range?.[1] ?? near;
    if (!inAlias && node.anchor) anchors.set(node.anchor, node);
    if (isScalar(node)) {
      const text = node.source ?? "";
      return scalar(region.sourceText(text, start, end), asJsonScalar(node.value, text), node.type !== "PLAIN");
    }
    const span = region.span(start, end);
    if (isAlias(node)) return follow(node, span, depth, inAlias);
    const child = (inner: unknown) => convert(inner, start, depth + 1, inAlias);
    // The library lets a block run on over the blank lines and comments after it.
    const upTo = (last: Node | undefined) =>
      last && !node.flow && last.span.end > span.start ? spanning(span, last.span) : span;
    if (isSeq(node)) {
      const items = node.items.map(child);
      return { kind: "list", items, span: upTo(items.at(-1)) };
    }
    const pairs = node.items.map(({ key, value }): Pair => {
      const name = child(key);
      return { key: { text: name.kind === "scalar" ? name.text.value : "", span: name.span }, value: child(value) };
    });
    return { kind: "mapping", pairs: withMerges(pairs), span: upTo(pairs.at(-1)?.value) };
  }

  function follow(alias: Alias, span: Span, depth: number, inAlias: boolean): Node {
    // An alias means the last anchor of its name before it, and the file is gone through in order.
    if (!inAlias) targets.set(alias, anchors.get(alias.source));
    const target = targets.get(alias);
    if (target) return convert(target, alias.range?.[0] ?? 0, depth + 1, true);
    diagnostics.add("invalid-yaml", span, {
      problem: `no anchor is named \`${alias.source}\``,
      help: "Put a text that begins with `*` in quotes.",
    });
    return { kind: "invalid", span };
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

const isMerge = ({ key }: Pair) => key.text === "<<";

function withMerges(pairs: Pair[]): Pair[] {
  if (!pairs.some(isMerge)) return pairs;
  const own = pairs.filter((pair) => !isMerge(pair));
  const taken = new Set(own.map(({ key }) => key.text));
  const merged = pairs
    .filter(isMerge)
    .flatMap(({ value }) => (value.kind === "list" ? value.items : [value]))
    .flatMap(pairsOf);
  return [...merged.filter(({ key }) => !taken.has(key.text) && taken.add(key.text)), ...own];
}
