import { nearest } from "../../../../runtime-lib/nearest.js";
import { suggest } from "../../../diagnostics/define.js";
import type { Diagnostics } from "../../../diagnostics/diagnostics.js";
import type { Name } from "../../../ir/source.js";
import type { Region } from "../../shared/region.js";
import type { Pair } from "../../shared/tree.js";
import { Cursor } from "./cursor.js";
import { attempt, Problem } from "./problem.js";
import { parseQuoted } from "./scalars.js";
import { DECLARATION, unclosed, ValueParser } from "./values.js";

const KEYWORDS = ["step", "branch", "parallel", "loop", "block", "output", "import"] as const;
/** Any other ID stands in quotes. */
export const STEP_ID = /[\p{L}\p{N}_][\p{L}\p{N}\p{M}_-]*/u;
const ID = new RegExp(`${STEP_ID.source}(?=[\\s{]|$)`, "uy");

export interface Declaration {
  keyword: (typeof KEYWORDS)[number];
  /** For `import` the path, and for `output` the word itself. */
  name: Name;
  /** The header's attributes, then the body's keys. */
  pairs: Pair[];
  /** Some of it could not be parsed. */
  hasGaps?: boolean;
}

/** Parses one fence. After a mistake it goes on at the next key, or else at the next declaration. */
export function parseDeclarations(
  region: Region,
  diagnostics: Diagnostics,
): { declarations: Declaration[]; hasGaps: boolean } {
  const cursor = new Cursor(region);
  const parser = new DeclarationParser(cursor, diagnostics);
  const declarations: Declaration[] = [];
  let hasGaps = false;
  for (cursor.skipTrivia(); cursor.char !== ""; cursor.skipTrivia()) {
    const start = cursor.position;
    const count = declarations.length;
    const problem = attempt(() => parser.declaration((declaration) => declarations.push(declaration)));
    if (!(problem instanceof Problem)) continue;
    problem.report(diagnostics);
    const begun = declarations[count];
    if (begun) begun.hasGaps = true;
    else hasGaps = true;
    cursor.position = start;
    do cursor.position = cursor.nextContent(cursor.lineEnd());
    while (cursor.char !== "" && !cursor.sees(DECLARATION));
  }
  return { declarations, hasGaps };
}

class DeclarationParser {
  private readonly values: ValueParser;

  constructor(
    private readonly cursor: Cursor,
    private readonly diagnostics: Diagnostics,
  ) {
    this.values = new ValueParser(cursor);
  }

  /** Hands over the declaration as soon as it has a name, so that one with a broken body still exists. */
  declaration(begin: (declaration: Declaration) => void): void {
    const { cursor } = this;
    const word = { span: cursor.spanOfWord(), text: cursor.take(/[\w-]+/y) ?? cursor.char };
    const keyword = this.keyword(word);
    cursor.skipSpaces();
    if (keyword === "import") {
      begin({ keyword, name: this.importPath(), pairs: [] });
      return;
    }
    const declaration: Declaration = { keyword, name: keyword === "output" ? word : this.id(keyword), pairs: [] };
    begin(declaration);
    this.header(declaration);
    if (cursor.text[cursor.nextContent()] !== "{") {
      if (
        declaration.pairs.length > 0 &&
        (cursor.sees(DECLARATION, cursor.nextContent()) || cursor.nextContent() === cursor.text.length)
      )
        return;
      cursor.fail(
        "`{` should follow the header.",
        "Open the body with `{`, and close it with `}`.",
        declaration.name.span,
      );
    }
    cursor.skipTrivia();
    this.body(declaration);
  }

  private keyword({ text, span }: Name): Declaration["keyword"] {
    const exact = KEYWORDS.find((keyword) => keyword === text);
    if (exact) return exact;
    const message = `\`${text}\` does not begin a declaration.`;
    const meant = KEYWORDS.find((keyword) => keyword === nearest(text, KEYWORDS));
    const help =
      text === "}"
        ? "Remove it: nothing is open here."
        : text === "/"
          ? "Comments begin with `#`."
          : suggest(text, KEYWORDS);
    if (!meant || this.cursor.char === ":") this.cursor.fail(message, help, span);
    this.diagnostics.add("syntax-error", span, { message, help });
    return meant;
  }

  private id(keyword: string): Name {
    const { cursor } = this;
    const start = cursor.position;
    const text =
      (cursor.char === '"' ? parseQuoted(cursor).text.value : cursor.take(ID)) ||
      cursor.fail(`A name should follow \`${keyword}\`.`, "Use letters, digits, `_` and `-`.");
    return { text, span: cursor.spanFrom(start) };
  }

  private importPath(): Name {
    const { cursor } = this;
    if (!cursor.take(/blocks[ \t]+from[ \t]*(?=["'])/y))
      cursor.fail("This import is not complete.", 'Write `import blocks from "./file.md"`.');
    const { text, span } = parseQuoted(cursor);
    cursor.take(/;/y);
    return { text: text.value, span };
  }

  private header({ pairs }: Declaration): void {
    const { cursor } = this;
    for (cursor.skipSpaces(); !cursor.sees(/[{\n#]|$/y); cursor.skipSpaces()) {
      const key = { span: cursor.spanOfWord(), text: cursor.take(/[\w-]+/y) ?? "" };
      if (!key.text || !cursor.take(/[ \t]*=[ \t]*(?=\S)/y))
        cursor.fail("A header holds only `key=value`.", "Write, for example, `type=cli retry=2 {`.", key.span);
      pairs.push({ key, value: this.values.value({ kind: "header" }) });
    }
  }

  private body(declaration: Declaration): void {
    const { cursor } = this;
    const open = cursor.position++;
    const headerEnd = cursor.lineEnd(open);
    for (cursor.skipTrivia(); cursor.char !== "}"; cursor.skipTrivia()) {
      if (cursor.char === "" || cursor.sees(DECLARATION)) {
        unclosed(cursor, open, `The body of \`${declaration.name.text}\``, "}").report(this.diagnostics);
        return;
      }
      if (cursor.position < headerEnd)
        declaration.pairs.push({ key: this.values.key({ isOwn: true }), value: this.values.value({ kind: "flow" }) });
      else this.bodyLine(declaration);
      cursor.take(/[ \t]*,/y);
    }
    cursor.position++;
  }

  private bodyLine(declaration: Declaration): void {
    const { cursor } = this;
    const start = cursor.position;
    let key: Name | undefined;
    const value = attempt(() => {
      key = this.values.key({ isOwn: true });
      const node = this.values.blockValue(start);
      if (cursor.sees(/[ \t\u00a0]*(?:[\n,}#]|$)/y)) return node;
      return cursor.fail(
        "The value ends before the line does.",
        "If all of this is one text, put it in quotes or after `|`.",
        node.span,
      );
    });
    if (key)
      declaration.pairs.push({ key, value: value instanceof Problem ? { kind: "invalid", span: key.span } : value });
    else declaration.hasGaps = true;
    if (!(value instanceof Problem)) return;

    value.report(this.diagnostics);
    // What is deeper, or closes a bracket at the key's own depth, belongs to the broken value.
    const indent = cursor.column(start);
    const belongs = () =>
      cursor.column() > indent || (indent > 0 && cursor.column() === indent && cursor.sees(/[\]}-]/y));
    cursor.position = start;
    do cursor.position = cursor.nextContent(cursor.lineEnd());
    while (cursor.char !== "" && belongs());
  }
}
