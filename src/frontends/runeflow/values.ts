import { Diagnostics } from "../../diagnostics/diagnostics.js";
import {
  type Command,
  type Entry,
  type Expression,
  operandsOf,
  type Placeholder,
  someTerm,
  type Variable,
} from "../../ir/expressions.js";
import { type SourceText, spanWithin, startOf } from "../../ir/source.js";
import type { Loader } from "../loader.js";
import { withoutRepeats } from "../shared/fields.js";
import type { Node, Pair, Scalar } from "../shared/tree.js";
import { besideSource } from "../sources.js";
import { type Folders, folderOf, isInArtifacts } from "./folders.js";
import { type Declared, reportLookalikes } from "./lookalikes.js";
import { EXPRESSION_START, ExpressionParser, type ParserOptions, placeholderEnd } from "./syntax/expressions.js";
import { attempt, Problem } from "./syntax/problem.js";

const NAMES_A_ROOT = /\b(?:inputs|steps|const)[.[]|\b(?:item|index|result)\b/;
const MAY_BEGIN_EXPRESSION = new RegExp(`^\\s*(?:${EXPRESSION_START.source})`);

const beginsLikeRead = (text: string) => MAY_BEGIN_EXPRESSION.test(text) && NAMES_A_ROOT.test(text);

/** Whether a value with this text could be taken for a read, in some scope. */
export function mayReadAsExpression(text: string): boolean {
  const nowhere = startOf({ path: "", text });
  return beginsLikeRead(text) && !(parse({ value: text, span: nowhere, origin: 0 }, 0, text.length) instanceof Problem);
}

/** Turns what was written into expressions. Whether `item` is a text or a read depends on `inScope`. */
export class ValueReader {
  constructor(
    private readonly loader: Loader,
    private readonly declared: Declared,
    private readonly folders: Folders,
    private readonly inScope: readonly Variable[] = [],
    private readonly stepId?: string,
  ) {}

  with(...variables: Variable[]): ValueReader {
    return new ValueReader(this.loader, this.declared, this.folders, [...this.inScope, ...variables], this.stepId);
  }

  inStep(id: string): ValueReader {
    return new ValueReader(this.loader, this.declared, this.folders, this.inScope, id);
  }

  /** Any value. A placeholder that stands alone keeps its type. */
  value(node: Node): Expression {
    const { span } = node;
    if (node.kind === "invalid") return { kind: "invalid", span };
    if (node.kind === "list") return { kind: "array", items: node.items.map((item) => this.value(item)), span };
    if (node.kind === "mapping") return { kind: "object", entries: this.entries(node.pairs), span };
    if (typeof node.value !== "string") return { kind: "literal", value: node.value, span };
    const placeholders = this.placeholdersOf(node);
    const [only] = placeholders;
    return only && only.end - only.start === node.value.length ? only.value : template(node.text, placeholders);
  }

  entries(pairs: Pair[]): Entry[] {
    return withoutRepeats(pairs, this.loader.diagnostics).map(({ key, value }) => ({ key, value: this.value(value) }));
  }

  /** A value that is always made into text. */
  text(scalar: Scalar): Expression {
    return template(scalar.text, this.placeholdersOf(scalar));
  }

  command(scalar: Scalar): Command {
    return { text: scalar.text, placeholders: this.placeholdersOf(scalar) };
  }

  /** A value that cannot be plain text, such as a condition. */
  expression(node: Node): Expression {
    if (node.kind !== "scalar" || typeof node.value !== "string") return this.value(node);
    const { text } = node;
    const parsed = this.parse(text, 0, text.value.length);
    if (!(parsed instanceof Problem) || !text.value.includes("{{")) return this.accept(parsed, text);
    const placeholders = this.placeholdersOf(node);
    const [only] = placeholders;
    return only && only.end - only.start === text.value.trim().length ? only.value : template(text, placeholders);
  }

  /** A text that is one expression counts as one placeholder. */
  private placeholdersOf(scalar: Scalar): Placeholder[] {
    const { text } = scalar;
    const whole = this.bareExpression(scalar);
    if (whole) return [{ start: 0, end: text.value.length, value: whole }];
    reportLookalikes(scalar, this.declared, this.loader.diagnostics);
    const placeholders: Placeholder[] = [];
    const opener = /\{\{(?!\{)/g;
    for (let match = opener.exec(text.value); match; match = opener.exec(text.value)) {
      const start = match.index;
      const end = placeholderEnd(text.value, start);
      if (end === undefined) {
        const span = spanWithin(text, start, start + 2);
        this.loader.diagnostics.add("unclosed-placeholder", span, undefined);
        placeholders.push({ start, end: start + 2, value: { kind: "invalid", span } });
      } else {
        placeholders.push({ start, end, value: this.accept(this.parse(text, start + 2, end - 2), text) });
        opener.lastIndex = end;
      }
    }
    return placeholders;
  }

  private bareExpression({ text, quoted }: Scalar): Expression | undefined {
    if (!beginsLikeRead(text.value)) return undefined;
    const parsed = this.parse(text, 0, text.value.length);
    if (!(parsed instanceof Problem)) return someTerm(parsed, this.isRead) ? this.accept(parsed, text) : undefined;
    if (!quoted && /^(inputs|steps|const)\.\w/.test(text.value) && !text.value.includes("{{")) {
      const reasons = new Diagnostics();
      parsed.report(reasons);
      const [{ message = "", help = "" } = {}] = reasons.list();
      this.loader.diagnostics.add("text-like-expression", text.span, {
        problem: `${message} ${help}`,
        help: "To put a value in a text, write `{{ … }}` around it. If text is what you mean, put it in quotes.",
      });
    }
    return undefined;
  }

  private parse(text: SourceText, start: number, end: number): Expression | Problem {
    return parse(text, start, end, {
      folderOf: (id, span) => folderOf(this.folders, id ?? this.stepId, span),
      mentions: this.loader.diagnostics.mentions,
    });
  }

  private isRead = (term: Expression): boolean => {
    if (term.kind === "step") return true;
    if (term.kind === "variable") return this.inScope.includes(term.name);
    return (
      term.kind === "member" &&
      term.object.kind === "variable" &&
      (term.object.name === "inputs" || term.object.name === "const")
    );
  };

  private accept(parsed: Expression | Problem, { span }: SourceText): Expression {
    if (parsed instanceof Problem) {
      parsed.report(this.loader.diagnostics);
      return { kind: "invalid", span };
    }
    this.buildInFiles(parsed);
    return parsed;
  }

  private buildInFiles(expression: Expression): void {
    for (const operand of operandsOf(expression)) this.buildInFiles(operand);
    if (expression.kind !== "file" || expression.path.kind !== "literal") return;
    const { value, span } = expression.path;
    const path = besideSource(span.source, String(value));
    if (this.loader.exists(path)) expression.content = this.loader.text(path, span);
    else this.loader.diagnostics.add("file-read-at-run-time", span, { path: String(value) });
  }
}

function parse(text: SourceText, start: number, end: number, options?: ParserOptions): Expression | Problem {
  const spanOf = (from: number, to: number) => spanWithin(text, from, to);
  return attempt(() => new ExpressionParser(text.value, start, spanOf, options).upTo(end));
}

function template({ value, span }: SourceText, placeholders: Placeholder[]): Expression {
  if (placeholders.length === 0) return { kind: "literal", value, span };
  const parts = placeholders.flatMap((placeholder, index) => [
    value.slice(placeholders[index - 1]?.end ?? 0, placeholder.start),
    ...(placeholder.value.kind === "template" && isInArtifacts(placeholder.value.parts[0])
      ? placeholder.value.parts
      : [placeholder.value]),
  ]);
  return {
    kind: "template",
    parts: [...parts, value.slice(placeholders.at(-1)?.end)].filter((part) => part !== ""),
    span,
  };
}
