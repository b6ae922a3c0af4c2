import type { Name, SourceText, Span } from "./source.js";
import type { Primitive } from "./types.js";

/** `item` and `index` belong to the innermost fan-out or loop, and `result` to a step's `verify`. */
export type Variable = "inputs" | "const" | "item" | "index" | "result";

export type Operator = "==" | "!=" | "<" | "<=" | ">" | ">=" | "matches" | "and" | "or" | "??";

/** `skipped`: `--skip` or `--only` passes over the step that reads it. */
export const RUN_PROPERTIES = ["id", "dir", "artifacts", "skipped", "failed_step", "error"] as const;

export interface Entry {
  key: Name;
  value: Expression;
}

export type Expression = { span: Span } & (
  | { kind: "literal"; value: Primitive | null }
  | { kind: "template"; parts: (string | Expression)[] }
  | { kind: "array"; items: Expression[] }
  | { kind: "object"; entries: Entry[] }
  | { kind: "variable"; name: Variable }
  | { kind: "step"; id: Name }
  | { kind: "run"; property: (typeof RUN_PROPERTIES)[number] }
  | { kind: "secret"; name: Name }
  | { kind: "env"; name: Name }
  /** `content` is there if the file was built in. Otherwise the run reads it. */
  | { kind: "file"; path: Expression; content?: string }
  | { kind: "member"; object: Expression; name: Name }
  | { kind: "index"; object: Expression; index: Expression }
  | { kind: "not"; operand: Expression }
  | { kind: "binary"; operator: Operator; left: Expression; right: Expression }
  | { kind: "conditional"; condition: Expression; whenTrue: Expression; whenFalse: Expression }
  /** Stands for something that has been reported already, and causes no further errors. */
  | { kind: "invalid" }
);

export type ExpressionOf<Kind extends Expression["kind"]> = Extract<Expression, { kind: Kind }>;

export interface Placeholder {
  /** The stretch of the text that the value takes the place of. */
  start: number;
  end: number;
  value: Expression;
}

/** Shell code with holes for values. */
export interface Command {
  text: SourceText;
  placeholders: Placeholder[];
}

export function operandsOf(expression: Expression): Expression[] {
  switch (expression.kind) {
    case "template":
      return expression.parts.filter((part) => typeof part !== "string");
    case "array":
      return expression.items;
    case "object":
      return expression.entries.map((entry) => entry.value);
    case "file":
      return [expression.path];
    case "member":
      return [expression.object];
    case "index":
      return [expression.object, expression.index];
    case "not":
      return [expression.operand];
    case "binary":
      return [expression.left, expression.right];
    case "conditional":
      return [expression.condition, expression.whenTrue, expression.whenFalse];
    default:
      return [];
  }
}

export function someTerm(expression: Expression, test: (term: Expression) => boolean): boolean {
  return test(expression) || operandsOf(expression).some((operand) => someTerm(operand, test));
}

export function readsItem(expression: Expression): boolean {
  return someTerm(expression, (term) => term.kind === "variable" && (term.name === "item" || term.name === "index"));
}

/** Whether the value of `term` is that of one of its two sides. */
export const givesOperand = (term: Expression): boolean =>
  term.kind === "binary" && ["and", "or", "??"].includes(term.operator);
