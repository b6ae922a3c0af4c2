// What an expression's value is, as far as that can be told without running anything.
import { type Node, NodeFlags, SyntaxKind } from "typescript/ast";
import * as is from "typescript/ast/is";
import type { FlowCode } from "./typescript.js";

export const UNKNOWN = Symbol("unknown");

/** Constants may be defined by one another in a circle. */
const MOST_CONSTANTS = 20;

const KEYWORDS = new Map<SyntaxKind, unknown>([
  [SyntaxKind.TrueKeyword, true],
  [SyntaxKind.FalseKeyword, false],
  [SyntaxKind.NullKeyword, null],
]);

export interface Property {
  name: Node;
  value: Node;
}

/** The expression without its parentheses and type assertions. */
export function bare(node: Node): Node {
  const isWrapper =
    is.isParenthesizedExpression(node) ||
    is.isAsExpression(node) ||
    is.isSatisfiesExpression(node) ||
    is.isNonNullExpression(node);
  return isWrapper ? bare(node.expression) : node;
}

export class Values {
  constructor(private readonly code: FlowCode) {}

  /** The expression that a `const` of the same file stands for, or else the expression itself. */
  definition(node: Node): Node {
    let current = bare(node);
    for (let followed = 0; followed < MOST_CONSTANTS; followed++) {
      const initializer = this.initializerOf(current);
      if (!initializer) break;
      current = bare(initializer);
    }
    return current;
  }

  /** A text, number or keyword, which no code can change. A list or an object only where it is written in place. */
  of(node: Node): unknown {
    const [written, defined] = [bare(node), this.definition(node)];
    if (is.isStringLiteral(defined) || is.isNoSubstitutionTemplateLiteral(defined)) return defined.text;
    if (is.isNumericLiteral(defined)) return Number(defined.text);
    if (KEYWORDS.has(defined.kind)) return KEYWORDS.get(defined.kind);
    if (is.isArrayLiteralExpression(written)) {
      const items = written.elements.map((item) => this.of(item));
      return items.includes(UNKNOWN) ? UNKNOWN : items;
    }
    const object = propertiesOf(written);
    if (!object?.isComplete) return UNKNOWN;
    const entries = [...object.properties].map(([key, { value }]) => [key, this.of(value)] as const);
    return entries.some(([, value]) => value === UNKNOWN) ? UNKNOWN : Object.fromEntries(entries);
  }

  text(node: Node | undefined): string | undefined {
    const value = node && this.of(node);
    return typeof value === "string" ? value : undefined;
  }

  private initializerOf(node: Node): Node | undefined {
    if (!is.isIdentifier(node)) return undefined;
    const { checker } = this.code.program.getProject();
    const symbol = is.isShorthandPropertyAssignment(node.parent)
      ? checker.getShorthandAssignmentValueSymbol(node.parent)
      : checker.getSymbolAtLocation(node);
    const handle = symbol?.valueDeclaration;
    const declaration = handle?.path === node.getSourceFile().path ? handle.resolve() : undefined;
    const isConstant =
      declaration && is.isVariableDeclaration(declaration) && declaration.parent.flags & NodeFlags.Const;
    return isConstant ? declaration.initializer : undefined;
  }
}

/** The properties of an object literal. It is not complete if a spread or a computed name may add others. */
export function propertiesOf(node: Node | undefined) {
  const object = node && bare(node);
  if (!object || !is.isObjectLiteralExpression(object)) return undefined;
  const properties = new Map<string, Property>();
  let isComplete = true;
  for (const member of object.properties) {
    const name = is.isSpreadAssignment(member) ? undefined : member.name;
    if (name && (is.isIdentifier(name) || is.isStringLiteral(name)))
      properties.set(name.text, { name, value: is.isPropertyAssignment(member) ? member.initializer : name });
    else isComplete = false;
  }
  return { properties, isComplete };
}
