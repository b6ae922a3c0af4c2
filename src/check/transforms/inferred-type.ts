import { type Node, SyntaxKind } from "typescript/ast";
import * as is from "typescript/ast/is";
import {
  ANY,
  arrayOf,
  BOOLEAN,
  type Field,
  NEVER,
  NULL,
  NUMBER,
  OBJECT,
  STRING,
  type Type,
  union,
} from "../../ir/types.js";
import { changesTypes, type Habits } from "../../typescript/habits.js";

const KEYWORDS = new Map([
  [SyntaxKind.StringKeyword, STRING],
  [SyntaxKind.TemplateLiteralType, STRING],
  [SyntaxKind.NumberKeyword, NUMBER],
  [SyntaxKind.BooleanKeyword, BOOLEAN],
  [SyntaxKind.NeverKeyword, NEVER],
  [SyntaxKind.VoidKeyword, NULL],
]);

/** What these become in JSON. */
const NAMED = new Map([
  ["Date", STRING],
  ["RegExpMatchArray", arrayOf(STRING)],
  ["RegExpExecArray", arrayOf(STRING)],
]);

const NOT_JSON = new Map([
  ["Set", { what: "a `Set`", help: "Make it an array: `[...set]`." }],
  ["Map", { what: "a `Map`", help: "Make it an object: `Object.fromEntries(map)`." }],
  ["Promise", { what: "a promise", help: "A transform cannot wait. Do that in a step of its own." }],
]);

/** The part of a result that has no JSON form, if there is one. */
export function nonJsonIn(node: Node | undefined, isWhole = true): { what: string; help: string } | undefined {
  if (!node) return undefined;
  if (is.isFunctionTypeNode(node))
    return isWhole ? { what: "a function", help: "Call it, or write just its body, in terms of `input`." } : undefined;
  if (is.isTypeReferenceNode(node))
    return is.isIdentifier(node.typeName) ? NOT_JSON.get(node.typeName.text) : undefined;
  return node.forEachChild((child) => nonJsonIn(child, false));
}

/** The type of a value after a trip through JSON, given what TypeScript inferred for it. */
export function fromTypeScript(root: Node | undefined, habits: Habits): Type {
  const isOpen = changesTypes(habits);

  function convert(node: Node | undefined): Type {
    if (!node) return ANY;
    if (is.isParenthesizedTypeNode(node) || is.isTypeOperatorNode(node)) return convert(node.type);
    if (is.isArrayTypeNode(node)) return arrayOf(convert(node.elementType));
    if (is.isTupleTypeNode(node)) return arrayOf(union(node.elements.map(convert)));
    if (is.isUnionTypeNode(node)) return union(node.types.map(convert));
    if (is.isTypeReferenceNode(node)) return (is.isIdentifier(node.typeName) && NAMED.get(node.typeName.text)) || ANY;
    if (is.isLiteralTypeNode(node)) return literalType(node.literal);
    if (!is.isTypeLiteralNode(node)) return KEYWORDS.get(node.kind) ?? ANY;

    const fields = new Map<string, Field>();
    let rest = isOpen ? ANY : undefined;
    for (const member of node.members) {
      if (is.isIndexSignatureDeclaration(member)) rest = convert(member.type);
      else if (is.isPropertySignatureDeclaration(member) && "text" in member.name) {
        const { text } = member.name;
        const isReassigned = habits.assignedFields.has(text) || habits.assignedVariables.has(text);
        fields.set(text, {
          type: isReassigned ? ANY : convert(member.type),
          optional: member.postfixToken !== undefined,
        });
      }
    }
    // `{}` is what TypeScript calls an object that is filled in later.
    return fields.size === 0 && !rest ? OBJECT : { kind: "object", fields, rest };
  }

  return habits.returnsAssigned ? ANY : convert(root);
}

function literalType(literal: Node): Type {
  if (is.isStringLiteral(literal)) return { kind: "literal", value: literal.text, incidental: true };
  if (literal.kind === SyntaxKind.NullKeyword) return ANY;
  return literal.kind === SyntaxKind.TrueKeyword || literal.kind === SyntaxKind.FalseKeyword ? BOOLEAN : NUMBER;
}
