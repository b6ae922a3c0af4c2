// Spells an expression so that the parser reads the same one back, with no more parentheses than that takes.

import type { Expression, ExpressionOf, Operator } from "../../../ir/expressions.js";
import { unreachable } from "../../../support/unreachable.js";

/** Gives the path to write for a file that is built in. */
export type Locate = (file: ExpressionOf<"file">) => string | undefined;

const [CONDITIONAL, OR, AND, NOT, COMPARISON, COALESCE, PRIMARY] = [0, 1, 2, 3, 4, 5, 6];
const LEVELS: Partial<Record<Operator, number>> = { or: OR, and: AND, "??": COALESCE };
const NAME = /^[\p{L}\p{N}_$][\p{L}\p{N}\p{M}_$-]*$/u;
const ESCAPES: Record<string, string> = { "\n": "\\n", "\t": "\\t", "\r": "\\r", "\\": "\\\\", '"': '\\"' };

export const spellString = (text: string): string =>
  `"${text.replace(/[\n\t\r\\"]/g, (char) => ESCAPES[char] ?? char)}"`;

const access = (name: string) => (NAME.test(name) ? `.${name}` : `[${spellString(name)}]`);

function levelOf(expression: Expression): number {
  if (expression.kind === "binary") return LEVELS[expression.operator] ?? COMPARISON;
  return expression.kind === "conditional" ? CONDITIONAL : expression.kind === "not" ? NOT : PRIMARY;
}

export function spellExpression(expression: Expression, locate: Locate): string {
  const spell = (inner: Expression, least = CONDITIONAL) =>
    levelOf(inner) < least ? `(${spellExpression(inner, locate)})` : spellExpression(inner, locate);
  const owner = (inner: Expression) =>
    inner.kind === "literal" || (inner.kind === "variable" && inner.name === "index")
      ? `(${spell(inner)})`
      : spell(inner, PRIMARY);

  switch (expression.kind) {
    case "literal":
      return typeof expression.value === "string" ? spellString(expression.value) : String(expression.value);
    case "template":
      return `text(${expression.parts.map((part) => (typeof part === "string" ? spellString(part) : spell(part))).join(", ")})`;
    case "array":
      return `[${expression.items.map((item) => spell(item)).join(", ")}]`;
    case "object": {
      const key = (name: string) => (NAME.test(name) ? name : spellString(name));
      return `{ ${expression.entries.map((entry) => `${key(entry.key.text)}: ${spell(entry.value)}`).join(", ")} }`;
    }
    case "variable":
      return expression.name;
    case "step":
      return `steps${access(expression.id.text)}`;
    case "run":
      return `run.${expression.property}`;
    case "env":
      return `env${access(expression.name.text)}`;
    case "secret":
      return `secrets${access(expression.name.text)}`;
    case "file": {
      const path = locate(expression);
      return `file(${path === undefined ? spell(expression.path) : spellString(path)})`;
    }
    case "member":
      return owner(expression.object) + access(expression.name.text);
    case "index":
      return `${owner(expression.object)}[${spell(expression.index)}]`;
    case "not":
      return `not ${spell(expression.operand, expression.operand.kind === "not" ? NOT : PRIMARY)}`;
    case "binary": {
      const { operator, left, right } = expression;
      const level = levelOf(expression);
      const second = spell(right, level + 1);
      return `${spell(left, level + Number(level === COMPARISON))} ${operator} ${operator === "matches" ? pattern(right, second) : second}`;
    }
    case "conditional":
      return `${spell(expression.condition, OR)} ? ${spell(expression.whenTrue, OR)} : ${spell(expression.whenFalse)}`;
    case "invalid":
      throw new Error("A workflow with errors cannot be written.");
    default:
      return unreachable(expression);
  }
}

/** Right after `matches`, a string's backslashes are the regex's own. In parentheses they are not. */
function pattern(right: Expression, spelt: string): string {
  const isRaw =
    right.kind === "literal" && typeof right.value === "string" && /^([^"\\\n\r]|\\[^"\n\r])*$/.test(right.value);
  if (isRaw) return `"${right.value}"`;
  return spelt.startsWith('"') ? `(${spelt})` : spelt;
}
