import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import type { Name, SourceText } from "../../ir/source.js";
import { Fields, type Shape } from "../shared/fields.js";
import { isEmpty, type Node, type Pair } from "../shared/tree.js";
import type { Obsolete } from "./keys.js";

export interface SectionShape extends Shape {
  obsolete?: Obsolete;
}

/** One mapping of the file, read by this format's rules: lists are always lists, and times are in seconds. */
export class Section extends Fields {
  constructor(pairs: readonly Pair[], { obsolete = {}, ...shape }: SectionShape, diagnostics: Diagnostics) {
    const current = pairs.filter(({ key }) => {
      const help = Object.hasOwn(obsolete, key.text) && obsolete[key.text];
      if (help)
        diagnostics.add("format-advice", key.span, {
          message: `\`${key.text}\` is obsolete, and has no effect.`,
          help,
        });
      return !help;
    });
    super(current, shape, diagnostics);
  }

  /** Nothing, if the key is absent or has no value. */
  given(key: string): Node | undefined {
    const node = this.node(key);
    return node && !isEmpty(node) ? node : undefined;
  }

  section(key: string, obsolete?: Obsolete): Section | undefined {
    const keys = this.keysUnder(key);
    const pairs = this.entries(key);
    return (
      pairs && new Section(pairs, { owner: `\`${key}\``, keys, span: this.keySpan(key), obsolete }, this.diagnostics)
    );
  }

  /** An empty text counts as none. */
  text(key: string): SourceText | undefined {
    const text = this.given(key) && this.scalar(key)?.text;
    return text?.value.trim() ? text : undefined;
  }

  requiredText(key: string, sample: string): SourceText | undefined {
    return this.filled(key, this.required(key, sample));
  }

  /** A text that YAML must read as one, too: not `1` or `true`. */
  quoted(key: string, node: Node): Name | undefined {
    if (node.kind !== "scalar") return this.reject(key, node, "a text");
    if (typeof node.value === "string") return { text: node.value, span: node.span };
    return this.reject(key, node, "a text", `Put it in quotes: \`"${node.text.value}"\`.`);
  }

  items(key: string): Node[] | undefined {
    const node = this.given(key);
    if (!node || node.kind === "list") return node?.items;
    return this.reject(key, node, "a list", node.kind === "scalar" ? `Write \`[${node.text.value}]\`.` : undefined);
  }

  /** A list with no empty entry. */
  texts(key: string): string[] | undefined {
    return this.items(key)?.flatMap((item) => this.filled(key, item)?.value ?? []);
  }

  variables(key: string): Map<string, string> {
    const entries = (this.entries(key) ?? []).map(({ key: { text: name, span }, value }): [string, string] => {
      if (!/^[^=\0]+$/.test(name))
        this.diagnostics.add("format-rule", span, {
          message: `\`${name}\` cannot be the name of a variable.`,
          help: "Write `NAME: value`.",
        });
      return [name, isEmpty(value) ? "" : (this.scalar(name, "a text", value)?.text.value ?? "")];
    });
    return new Map(entries);
  }

  /** In milliseconds. */
  seconds(key: string): number | undefined {
    const seconds = this.number(key);
    return seconds && Math.round(seconds * 1000);
  }

  private filled(key: string, node: Node): SourceText | undefined {
    const text = this.scalar(key, "a text", node)?.text;
    return !text || text.value.trim() ? text : this.reject(key, node, "a text", "Fill it in.");
  }
}
