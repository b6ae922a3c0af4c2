import { type Node as JsonNode, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import { type Source, startOf } from "../../ir/source.js";
import { LIMITS, LimitExceeded } from "../../support/limits.js";
import { Region } from "./region.js";
import { type Node, type Scalar, scalar } from "./tree.js";
import { asJsonScalar } from "./yaml.js";

const PROBLEMS: Partial<Record<ReturnType<typeof printParseErrorCode>, [problem: string, help?: string]>> = {
  PropertyNameExpected: ["a key in double quotes should stand here"],
  ValueExpected: ["a value should stand here"],
  ColonExpected: ["`:` should stand here"],
  CommaExpected: ["`,` should stand here"],
  CloseBraceExpected: ["a `{` is never closed"],
  CloseBracketExpected: ["a `[` is never closed"],
  EndOfFileExpected: ["the file should end here"],
  InvalidCommentToken: ["this is a comment", "JSON has no comments."],
  UnexpectedEndOfString: ["this text is not closed on its line", 'End it with `"`. A line break is `\\n`.'],
  InvalidEscapeCharacter: ["this text has an unknown escape", "A backslash is `\\\\`."],
  InvalidCharacter: ["this text holds a control character", "Escape it. A tab is `\\t`."],
};

/** What to tell an author who wrote JavaScript or YAML, by the character found. */
const HABITS: Record<string, string> = { "#": "JSON has no comments.", "'": "JSON takes only double quotes." };

/** Parses strict JSON. `JSON.parse` keeps no positions, and a YAML parser takes what other JSON tools refuse. */
export function parseJsonTree(source: Source, diagnostics: Diagnostics): Node {
  const region = new Region(source, 0, source.text);
  const errors: ParseError[] = [];
  try {
    const root = parseTree(source.text, errors, { disallowComments: true });
    const [error] = errors;
    if (error) report(error, region, diagnostics);
    if (root && (!error || diagnostics.mentions)) return convert(root, region, 0);
  } catch (error) {
    // The parser recurses, so the stack can give out before the depth is counted.
    if (!(error instanceof LimitExceeded || error instanceof RangeError)) throw error;
    diagnostics.add("limit-exceeded", startOf(source), { what: `more than ${LIMITS.nesting} levels of nesting` });
  }
  return { kind: "invalid", span: startOf(source) };
}

function report({ error, offset, length }: ParseError, region: Region, diagnostics: Diagnostics): void {
  const before = region.text.slice(0, offset).trimEnd();
  const found = region.text.charAt(offset);
  const isTrailingComma = before.endsWith(",") && /[\]}]/.test(found);
  const [problem, help = HABITS[found] ?? "Check the commas, quotes and brackets here."] = isTrailingComma
    ? ["nothing follows this comma", "Remove it."]
    : (PROBLEMS[printParseErrorCode(error)] ?? ["this is no value"]);
  const span = isTrailingComma ? region.span(before.length - 1, before.length) : region.span(offset, offset + length);
  diagnostics.add("syntax-error", span, { message: `This is not valid JSON: ${problem}.`, help });
}

function convert(node: JsonNode, region: Region, depth: number): Node {
  if (depth > LIMITS.nesting) throw new LimitExceeded();
  const { type, offset, length, children = [] } = node;
  const span = region.span(offset, offset + length);
  if (type === "array") return { kind: "list", items: children.map((item) => convert(item, region, depth + 1)), span };
  if (type !== "object") return scalarOf(node, region);
  const pairs = children.flatMap(({ children: [key, value] = [] }) => {
    if (!key || !value) return [];
    const name = scalarOf(key, region);
    return { key: { text: name.text.value, span: name.span }, value: convert(value, region, depth + 1) };
  });
  return { kind: "mapping", pairs, span };
}

function scalarOf({ type, value, offset, length }: JsonNode, region: Region): Scalar {
  const quoted = type === "string";
  const text = region.sourceText(quoted ? value : region.text.slice(offset, offset + length), offset, offset + length);
  return scalar(text, asJsonScalar(value, text.value), quoted);
}
