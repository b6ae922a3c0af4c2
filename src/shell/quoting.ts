// Turns each mark into a read of a shell variable, spelt for the quotes that it stands in.
import { forEachChild, type HereDoc, type ParameterExpansionPart, type SyntaxNode } from "unbash";
import { marksIn, replaceMarks } from "./marks.js";

export type Quoting =
  | "bare"
  | "double"
  | "single"
  | "ansi-c"
  | "document"
  /** The word of `${name:-word}` inside double quotes or a here-document, where single quotes are plain text. */
  | "operand"
  /** The word of `${name#word}` in a here-document, where dash takes even a quoted value as a pattern. */
  | "pattern"
  | "arithmetic"
  | "name"
  | "delimiter";

export interface Layout {
  /** By mark. A mark in a comment has none. */
  quotings: Map<number, Quoting>;
  /** Here-documents with a quoted delimiter, which expand nothing, and yet hold a mark. */
  literalDocuments: HereDoc[];
}

export function layOut(script: SyntaxNode, source: string): Layout {
  const layout: Layout = { quotings: new Map(), literalDocuments: [] };
  const assign = (text: string, quoting: Quoting) => {
    for (const mark of marksIn(text)) layout.quotings.set(mark, quoting);
  };

  // Outer nodes assign first, so the innermost quoting of each mark is the one that stays.
  function visit(node: SyntaxNode, outer: Quoting, text: string): void {
    const own = node.type === "Script" ? (node.source ?? text) : text;
    let quoting = quotingInside(node, outer);
    if (node.type === "Script") for (const mark of marksIn(own.slice(node.pos, node.end))) layout.quotings.delete(mark);
    else if ("text" in node) assign(node.text, quoting);
    else if (quoting === "arithmetic") assign(own.slice(node.pos, node.end), quoting);

    if (node.type === "ParameterExpansion") {
      assign(node.text, "name");
      if (node.index) visit(node.index, "arithmetic", own);
      quoting = operandQuoting(node, outer);
      if (node.operation && node.operation.type !== "Unknown") visit(node.operation, quoting, own);
      return;
    }
    if (node.type === "HereDoc" && node.delimiter?.quoted && marksIn(node.body.text).length > 0)
      layout.literalDocuments.push(node);
    forEachChild(node, (child) => visit(child, childQuoting(node, child) ?? quoting, own));
  }

  visit(script, "bare", source);
  return layout;
}

function operandQuoting({ operation }: ParameterExpansionPart, outer: Quoting): Quoting {
  if (operation?.type === "Slice") return "arithmetic";
  if (outer !== "double" && outer !== "document" && outer !== "operand") return outer;
  if (operation?.type === "Default") return "operand";
  return outer === "document" ? "pattern" : "bare";
}

function quotingInside(node: SyntaxNode, outer: Quoting): Quoting {
  if (node.type === "Script") return "bare";
  if (outer === "arithmetic" || outer === "name" || outer === "pattern") return outer;
  if (node.type.startsWith("Arithmetic") && node.type !== "ArithmeticFor") return "arithmetic";
  switch (node.type) {
    case "DoubleQuoted":
    case "LocaleString":
      return "double";
    case "HereDocBody":
      return "document";
    case "SingleQuoted":
      return outer === "operand" ? outer : "single";
    case "AnsiCQuoted":
      return "ansi-c";
    case "HereDocDelimiter":
      return "delimiter";
    default:
      return outer;
  }
}

function childQuoting(parent: SyntaxNode, child: SyntaxNode): Quoting | undefined {
  if (parent.type === "Assignment" && child === parent.index) return "arithmetic";
  const isName =
    (parent.type === "For" || parent.type === "Function" || parent.type === "Select") && child === parent.name;
  return isName ? "name" : undefined;
}

/** `variableOf` names the shell variable that holds a mark's value. */
export function substitute(
  source: string,
  { quotings, literalDocuments }: Layout,
  variableOf: (mark: number) => string,
): string {
  return replaceMarks(unquoteDocuments(source, literalDocuments), (mark, before) => {
    const quoting = quotings.get(mark);
    if (quoting === undefined) return before;
    const read = `\${${variableOf(mark)}}`;
    if (quoting === "single") return `${before}'"${read}"'`;
    if (quoting === "ansi-c") return `${literally(before, true)}'"${read}"$'`;
    const isQuoted = quoting === "double" || quoting === "document" || quoting === "arithmetic";
    return literally(before, quoting !== "bare") + (isQuoted ? read : `"${read}"`);
  });
}

/** A backslash or a dollar sign right before a placeholder must not act on what takes its place. */
function literally(before: string, keepsBackslash: boolean): string {
  const pieces = before.match(/\\.|\$\$|./g) ?? [];
  const last = pieces.pop() ?? "";
  return pieces.join("") + (last === "$" ? "\\$" : last === "\\" ? (keepsBackslash ? "\\\\" : "") : last);
}

/** Makes each document one that expands variables, and escapes what else it would now expand. */
function unquoteDocuments(source: string, documents: HereDoc[]): string {
  let name = "WFC_END";
  while (source.includes(name)) name += "_";
  const edits = documents.flatMap(({ delimiter, body, closing }) => [
    ...(delimiter ? [{ ...delimiter, text: name }] : []),
    { pos: body.pos, end: body.end, text: source.slice(body.pos, body.end).replace(/[\\$`]/g, "\\$&") },
    ...(closing ? [{ pos: closing.pos, end: closing.end, text: name }] : []),
  ]);
  let [edited, at] = ["", 0];
  for (const { pos, end, text } of edits.sort((a, b) => a.pos - b.pos)) {
    edited += source.slice(at, pos) + text;
    at = end;
  }
  return edited + source.slice(at);
}
