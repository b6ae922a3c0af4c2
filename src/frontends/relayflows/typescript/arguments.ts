import type { Node } from "typescript/ast";
import type { Rule } from "../../../../runtime-lib/flow/rules.js";
import type { Findings } from "./findings.js";
import { type CodeFile, spanOf } from "./typescript.js";
import { propertiesOf, UNKNOWN, type Values } from "./values.js";

/** Holds the arguments of one call to the runtime's rules, as far as their values can be seen. */
export class Arguments {
  constructor(
    private readonly file: CodeFile,
    private readonly call: Node,
    private readonly owner: string,
    private readonly values: Values,
    private readonly findings: Findings,
  ) {}

  /** `node` is absent for an argument that is not given. */
  check(rule: Rule, node: Node | undefined, name: string, nameNode = node): void {
    if (!node) {
      if (rule.required) this.report(rule, this.call, `${this.owner} needs \`${name}\`.`);
      return;
    }
    const value = this.values.of(node);
    const needs = rule.needs?.(value);
    const object = rule.fields && propertiesOf(node);
    if (needs) this.findings.hosted(spanOf(this.file, nameNode ?? node), `\`${name}\` of ${this.owner}`, needs);
    else if (object) this.checkFields(rule, object);
    else if (value !== UNKNOWN && !rule.accepts(value))
      this.report(rule, node, `\`${name}\` of ${this.owner} cannot be ${JSON.stringify(value)}.`);
  }

  private checkFields(
    { fields = {} }: Rule,
    { properties, isComplete }: NonNullable<ReturnType<typeof propertiesOf>>,
  ): void {
    const unknown = [...properties].filter(([key]) => !Object.hasOwn(fields, key));
    for (const [key, { name }] of unknown) {
      const details = { key, owner: this.owner, known: Object.keys(fields) };
      this.findings.diagnostics.add("unknown-key", spanOf(this.file, name), details);
      this.findings.cover(spanOf(this.file, this.call));
    }
    for (const [key, rule] of Object.entries(fields)) {
      const property = properties.get(key);
      // A key that seems to be missing may be the misspelt one.
      if (property || (isComplete && unknown.length === 0)) this.check(rule, property?.value, key, property?.name);
    }
  }

  /** A rule with a kind of its own is one by which the format has a run fail, so it does not stop a build. */
  private report({ kind, expected }: Rule, node: Node, message: string): void {
    this.findings[kind ? "flaw" : "error"](spanOf(this.file, node), message, `It must be ${expected}.`);
    this.findings.cover(spanOf(this.file, this.call));
  }
}
