import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import type { Name } from "../../ir/source.js";
import { Fields, type Shape } from "../shared/fields.js";
import type { KnownKeys } from "../shared/keys.js";
import type { Node, Scalar } from "../shared/tree.js";

/** Fields with JSON's types, as the format has them: `"2"` is no number, `2` no text, and one item no list. */
export class StrictFields extends Fields {
  /** The fields of `node`, which is the value of `key` in `parent` or an item of it. */
  static of(parent: Fields, key: string, node: Node, shape: Omit<Shape, "span">): StrictFields | undefined {
    if (node.kind !== "mapping") return parent.reject(key, node, "a mapping");
    return new StrictFields(node.pairs, { span: node.span, ...shape }, parent.diagnostics);
  }

  /** A text that is not empty. */
  text(key: string, node = this.node(key)): Scalar | undefined {
    if (!node || (node.kind === "scalar" && typeof node.value === "string" && node.value !== "")) return node;
    const isEmpty = node.kind === "scalar" && (node.value === null || node.value === "");
    if (isEmpty) return this.reject(key, node, "a text with something in it");
    return this.reject(key, node, "a text", "If this is meant as text, put it in quotes.");
  }

  /** A text, which may be empty. */
  override string(key: string): string | undefined {
    const node = this.node(key);
    return node?.kind === "scalar" && node.value === "" ? "" : this.text(key)?.text.value;
  }

  override name(key: string, node = this.node(key)): Name | undefined {
    const scalar = this.text(key, node);
    return scalar && { text: scalar.text.value, span: scalar.span };
  }

  requiredName(key: string, sample: string): Name | undefined {
    return this.name(key, this.required(key, sample));
  }

  /** A text that `pattern` matches. */
  matching(key: string, pattern: RegExp, expected: string, node = this.node(key)): Name | undefined {
    if (!node) return undefined;
    if (node.kind !== "scalar" || typeof node.value !== "string" || !pattern.test(node.value))
      return this.reject(key, node, expected);
    return { text: node.value, span: node.span };
  }

  override list(key: string): Node[] | undefined {
    const node = this.node(key);
    if (!node || node.kind === "list") return node?.items;
    return this.reject(key, node, "a list", "Write its items in brackets, as in `[a, b]`.");
  }

  /** Names of which none may be there twice. */
  distinct(key: string, names = this.names(key)): Name[] | undefined {
    if (names) reportRepeats(names, `entry of \`${key}\``, this.diagnostics);
    return names;
  }

  override boolean(key: string): boolean | undefined {
    const node = this.node(key);
    this.mentionOptions(key, ["true", "false"]);
    if (node?.kind === "scalar" && typeof node.value === "boolean") return node.value;
    return node && this.reject(key, node, "`true` or `false`");
  }

  override number(key: string, range?: Parameters<Fields["number"]>[1]): number | undefined {
    const node = this.node(key);
    if (node?.kind !== "scalar" || !node.quoted) return super.number(key, range);
    return this.reject(key, node, "a number", "Write a number, without quotes.");
  }

  override nested(
    key: string,
    keys: KnownKeys = this.keysUnder(key),
    more: Partial<Shape> = {},
  ): StrictFields | undefined {
    const node = this.node(key);
    return node && StrictFields.of(this, key, node, { owner: `\`${key}\``, keys, ...more });
  }

  /** The fields of each mapping in a list. */
  each(key: string): StrictFields[] {
    const shape = { owner: `an entry of \`${key}\``, keys: this.keysUnder(key) };
    return this.list(key)?.flatMap((item) => StrictFields.of(this, key, item, shape) ?? []) ?? [];
  }
}

function reportRepeats(names: Name[], what: string, diagnostics: Diagnostics): void {
  const seen = new Map<string, Name>();
  for (const name of names) {
    const first = seen.get(name.text);
    if (!first) seen.set(name.text, name);
    else
      diagnostics.add(
        "duplicate-name",
        name.span,
        { what, name: name.text },
        { span: first.span, label: "first here" },
      );
  }
}
