// The format's regular expressions are RE2's. Scripts run JavaScript's, so the differences are translated.

import type { Expression } from "../../ir/expressions.js";
import { spanWithin } from "../../ir/source.js";
import { literal } from "../../ir/terms.js";
import { REGEX_FLAGS } from "./keys.js";
import type { StrictFields } from "./strict-fields.js";

const LONGEST_PATTERN = 8192;

const POSIX_CLASSES: Record<string, string> = {
  alnum: "0-9A-Za-z",
  alpha: "A-Za-z",
  ascii: "\\x00-\\x7f",
  blank: " \\t",
  cntrl: "\\x00-\\x1f\\x7f",
  digit: "0-9",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: "!-\\x2f:-@\\x5b-`\\x7b-~",
  space: " \\t-\\r",
  upper: "A-Z",
  word: "\\w",
  xdigit: "0-9A-Fa-f",
};

const RENAMED: Record<string, string> = {
  "\\A": "(?<![^])",
  "\\z": "(?![^])",
  "\\a": "\\x07",
  "(?P<": "(?<",
  // Literal in RE2 where they stand alone, but errors in JavaScript's Unicode mode.
  "{": "\\{",
  "}": "\\}",
  "]": "\\]",
};

const ESCAPE = String.raw`\\Q.*?(?:\\E|$)|\\[pPx]\{[^}]*\}|\\[pP]\w|\\.`;
const TOKEN = new RegExp(
  String.raw`${ESCAPE}|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\(\?(?:<?[=!]|P[<=])|\{\d+(?:,\d*)?\}|[{}\]]`,
  "gsu",
);
const CLASS_TOKEN = new RegExp(String.raw`${ESCAPE}|\[:\w+:\]|\]`, "gsu");
const NOT_IN_RE2 = /^(\(\?(<?[=!]|P=)|\\[1-9k])$/;

/** Reads `pattern` and `flags`. Whether the result is a regular expression at all is the checker's to say. */
export function readPattern(fields: StrictFields): { pattern: Expression; flags: string } | undefined {
  const flags = fields.matching("flags", REGEX_FLAGS, "some of the letters `i`, `m` and `s`")?.text ?? "";
  const node = fields.text("pattern", fields.required("pattern", "^ok"));
  if (!node) return undefined;
  const { value } = node.text;
  if (value.length > LONGEST_PATTERN) return fields.reject("pattern", node, `at most ${LONGEST_PATTERN} characters`);
  const foreign = [...value.matchAll(TOKEN)].find(([token]) => NOT_IN_RE2.test(token));
  if (foreign)
    return void fields.diagnostics.add(
      "format-rule",
      spanWithin(node.text, foreign.index, foreign.index + foreign[0].length),
      {
        message: "Patterns have RE2's syntax, which has no lookaround and no backreferences.",
        help: "Match the text itself, or use a `subprocess_gate`.",
      },
    );
  const [opening = "", inline = ""] = /^\(\?([ims]+)\)/.exec(value) ?? [];
  const source = fromRe2(value.slice(opening.length));
  return { pattern: literal(source, node.span), flags: [...new Set(`${flags}${inline}u`)].join("") };
}

export const fromRe2 = (pattern: string): string => pattern.replace(TOKEN, translate);

function translate(token: string): string {
  if (!token.startsWith("[")) return RENAMED[token] ?? translateEscape(token);
  const opening = token.startsWith("[^") ? "[^" : "[";
  const members = token
    .slice(opening.length, -1)
    // Beside a class such as `\w`, a hyphen is itself.
    .replace(/(\\[dswDSW]|:\])-/g, "$1\\-")
    .replace(CLASS_TOKEN, (part) =>
      part.startsWith("[:") ? (POSIX_CLASSES[part.slice(2, -2)] ?? part) : (RENAMED[part] ?? translateEscape(part)),
    );
  return `${opening}${members}]`;
}

function translateEscape(token: string): string {
  const [, kind = "", rest = ""] = /^\\(.)(.*)$/su.exec(token) ?? [];
  if (kind === "Q") return rest.replace(/\\E$/, "").replace(/[^\w ]/gu, codePoint);
  if (kind === "x") return rest ? `\\u${rest}` : token;
  if (/^p$/i.test(kind) && rest) {
    const name = rest.replace(/[{}^]/g, "");
    const isNegated = (kind === "P") !== rest.includes("^");
    return `\\${isNegated ? "P" : "p"}{${name.length > 2 && name !== "Any" ? `Script=${name}` : name}}`;
  }
  // Unicode mode lets only its own syntax be escaped, where RE2 lets any punctuation.
  return kind && !/[A-Za-z0-9^$\\.*+?()[\]{}|/]/.test(kind) ? codePoint(kind) : token;
}

const codePoint = (character: string) => `\\u{${character.codePointAt(0)?.toString(16)}}`;
