import { type Node, SyntaxKind } from "typescript/ast";
import * as is from "typescript/ast/is";
import { ANY, arrayOf, BOOLEAN, type Field, NEVER, NUMBER, OBJECT, STRING, type Type, union } from "../../ir/types.js";

const KEYWORDS = new Map([
  [SyntaxKind.StringKeyword, STRING],
  [SyntaxKind.TemplateLiteralType, STRING],
  [SyntaxKind.NumberKeyword, NUMBER],
  [SyntaxKind.BooleanKeyword, BOOLEAN],
  [SyntaxKind.NeverKeyword, NEVER],
]);

/** What these become in JSON. */
const NAMED = new Map([
  ["Date", STRING],
  ["RegExpMatchArray", arrayOf(STRING)],
  ["RegExpExecArray", arrayOf(STRING)],
]);

/** The type of a value after a trip through JSON, given what TypeScript inferred for it. */
export function fromTypeScript(node: Node | undefined): Type {
  if (!node) return ANY;
  if (is.isParenthesizedTypeNode(node) || is.isTypeOperatorNode(node)) return fromTypeScript(node.type);
  if (is.isArrayTypeNode(node)) return arrayOf(fromTypeScript(node.elementType));
  if (is.isTupleTypeNode(node)) return arrayOf(union(node.elements.map(fromTypeScript)));
  if (is.isUnionTypeNode(node)) return union(node.types.map(fromTypeScript));
  if (is.isTypeReferenceNode(node)) return (is.isIdentifier(node.typeName) && NAMED.get(node.typeName.text)) || ANY;
  if (is.isLiteralTypeNode(node)) return literalType(node.literal);
  if (!is.isTypeLiteralNode(node)) return KEYWORDS.get(node.kind) ?? ANY;

  const fields = new Map<string, Field>();
  let rest: Type | undefined;
  for (const member of node.members) {
    if (is.isIndexSignatureDeclaration(member)) rest = fromTypeScript(member.type);
    else if (is.isPropertySignatureDeclaration(member) && "text" in member.name) {
      fields.set(member.name.text, { type: fromTypeScript(member.type), optional: member.postfixToken !== undefined });
    }
  }
  // `{}` is what TypeScript calls an object that is filled in later.
  return fields.size === 0 && !rest ? OBJECT : { kind: "object", fields, rest };
}

function literalType(literal: Node): Type {
  if (is.isStringLiteral(literal)) return { kind: "literal", value: literal.text, incidental: true };
  if (literal.kind === SyntaxKind.NullKeyword) return ANY;
  return literal.kind === SyntaxKind.TrueKeyword || literal.kind === SyntaxKind.FalseKeyword ? BOOLEAN : NUMBER;
}
