// The inverse of `ValueReader`: a method here gives what the method of the same name there reads back.
import { type Command, type Entry, type Expression, someTerm } from "../../../ir/expressions.js";
import { type Part, partsOfCommand, partsOfText } from "../../../ir/texts.js";
import { isInArtifacts } from "../folders.js";
import { EXPRESSION_START } from "../syntax/expressions.js";
import { mayReadAsExpression } from "../values.js";
import { type Locate, spellExpression, spellString } from "./expressions.js";
import { Bare, NEEDS_ESCAPES, type Value } from "./layout.js";

const BEGINS_EXPRESSION = new RegExp(`^(?:${EXPRESSION_START.source})`);
/** Means the same to a shell inside a value and behind it. */
const INERT = /^[\w./-]*$/;

const isTextAlready = ({ kind }: Expression) => kind === "file" || kind === "secret";

const readsDeclared = (term: Expression) =>
  term.kind === "step" ||
  (term.kind === "member" && term.object.kind === "variable" && ["inputs", "const"].includes(term.object.name));

export class ValueWriter {
  constructor(
    private readonly locate: Locate,
    /** The steps' IDs by their folders. */
    private readonly owners: ReadonlyMap<string, string>,
    private readonly stepId?: string,
  ) {}

  inStep(id: string): ValueWriter {
    return new ValueWriter(this.locate, this.owners, id);
  }

  value(expression: Expression): Value {
    if (expression.kind === "array") return expression.items.map((item) => this.value(item));
    if (expression.kind === "object") return this.entries(expression.entries);
    if (expression.kind === "literal")
      return typeof expression.value === "string" ? this.join(partsOfText(expression)) : expression.value;
    if (expression.kind === "template") {
      const [first, ...rest] = partsOfText(expression);
      // A placeholder that stands alone would keep its type.
      const isAlone = typeof first === "object" && rest.length === 0 && !isTextAlready(first);
      return this.join(isAlone ? [expression] : partsOfText(expression));
    }
    const bare = someTerm(expression, readsDeclared) ? this.expression(expression) : undefined;
    return bare instanceof Bare ? bare : this.join([expression]);
  }

  entries(entries: Entry[]): Map<string, Value> {
    return new Map(entries.map(({ key, value }) => [key.text, this.value(value)]));
  }

  text(expression: Expression): string {
    return this.join(partsOfText(expression)) || '{{ "" }}';
  }

  command(command: Command): string {
    return this.join(partsOfCommand(command).flatMap(opened));
  }

  expression(expression: Expression): Value {
    if (expression.kind === "array" || expression.kind === "object") return this.value(expression);
    if (expression.kind === "literal" && typeof expression.value !== "string") return expression.value;
    const source = spellExpression(expression, this.locate);
    const needsNoQuotes =
      expression.kind !== "literal" && BEGINS_EXPRESSION.test(source) && !NEEDS_ESCAPES.test(source);
    return needsNoQuotes ? new Bare(source) : source;
  }

  private join(parts: Part[]): string {
    const [only] = parts;
    if (parts.length === 1 && typeof only === "string" && mayReadAsExpression(only))
      return `{{ ${spellString(only)} }}`;
    let [text, taken] = ["", 0];
    for (const [index, part] of parts.entries()) {
      if (typeof part === "string") {
        text += part.slice(taken).replace(/\{{2,}/g, '{{ "$&" }}');
        taken = 0;
        continue;
      }
      const folder = isInArtifacts(part) ? this.folderAt(parts[index + 1]) : undefined;
      text += `{{ ${folder?.spelling ?? spellExpression(part, this.locate)} }}`;
      taken = folder?.length ?? 0;
    }
    return text;
  }

  /** The deepest folder of a step that `path` begins with. */
  private folderAt(path: Part | undefined): { spelling: string; length: number } | undefined {
    const [inert = ""] = (typeof path === "string" && /^\/[\w./-]{1,500}/.exec(path)) || [];
    for (const { index: length } of [...inert.matchAll(/[./]|$/g)].reverse()) {
      const id = this.owners.get(inert.slice(1, length));
      if (id !== undefined) return { spelling: `folder(${id === this.stepId ? "" : spellString(id)})`, length };
    }
    return undefined;
  }
}

/** `{{ run.artifacts }}/spec` is easier on the eye than one value that is made of both. */
function opened(part: Part): Part[] {
  if (typeof part === "string" || part.kind !== "template") return [part];
  const [head, ...tail] = part.parts;
  return isInArtifacts(head) && tail.every((text) => typeof text === "string" && INERT.test(text))
    ? part.parts
    : [part];
}
