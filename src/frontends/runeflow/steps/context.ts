import type { Expression } from "../../../ir/expressions.js";
import type { Json } from "../../../ir/types.js";
import type { Loader } from "../../loader.js";
import type { Fields } from "../../shared/fields.js";
import type { Node, Pair } from "../../shared/tree.js";
import type { ParsedFile } from "../file.js";
import type { ValueReader } from "../values.js";

/** What all steps of one workflow are read with. */
export interface FileContext {
  loader: Loader;
  file: ParsedFile;
  /** The frontmatter's `llm`. */
  llm: Pair[];
  constants: Record<string, Json>;
  ids: ReadonlySet<string>;
  /** The frontmatter could not be read. */
  lacksFrontmatter: boolean;
}

/** A step's keys, read as expressions. */
export class StepFields {
  constructor(
    readonly fields: Fields,
    readonly values: ValueReader,
  ) {}

  value(key: string): Expression | undefined {
    const node = this.fields.node(key);
    return node && this.values.value(node);
  }

  expression(key: string): Expression | undefined {
    const scalar = this.fields.node(key);
    if (scalar?.kind === "scalar" && scalar.text.value === "") return this.fields.reject(key, scalar, "an expression");
    return scalar && this.values.expression(scalar);
  }

  text(key: string): Expression | undefined {
    const node = this.fields.node(key);
    return node && this.textOf(key, node);
  }

  requiredText(key: string, sample: string): Expression {
    const node = this.fields.required(key, sample);
    if (node.kind === "scalar" && node.text.value === "")
      this.fields.reject(key, node, "a text", `Write, for example, \`${key}: ${sample}\`.`);
    return this.textOf(key, node);
  }

  /** A number from 1 up, or an expression that gives one. */
  count(key: string): Expression | undefined {
    const node = this.fields.node(key);
    if (node?.kind === "scalar" && /[a-z]\./.test(node.text.value)) return this.values.expression(node);
    const value = this.fields.number(key, { min: 1 });
    return (
      node && (value === undefined ? { kind: "invalid", span: node.span } : { kind: "literal", value, span: node.span })
    );
  }

  private textOf(key: string, node: Node): Expression {
    const scalar = this.fields.scalar(key, "a text", node);
    return scalar ? this.values.text(scalar) : { kind: "invalid", span: node.span };
  }
}
