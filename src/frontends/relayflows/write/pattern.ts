// A JavaScript regular expression in RE2's syntax.
import { fromRe2 } from "../pattern.js";

const RENAMED: Record<string, string> = {
  "(?<![^])": "\\A",
  "(?![^])": "\\z",
  "(?<": "(?P<",
  "[^]": "[\\s\\S]",
  "[]": "[^\\s\\S]",
};

const ESCAPE = String.raw`\\[upP]\{[^}]*\}|\\u[0-9A-Fa-f]{4}|\\.`;
const TOKEN = new RegExp(String.raw`\(\?<?!\[\^\]\)|\(\?<?[=!]|\(\?<|${ESCAPE}|\[(?:\\.|[^\]\\])*\]`, "gs");
const CLASS_TOKEN = new RegExp(String.raw`${ESCAPE}|\[`, "gs");
const NOT_IN_RE2 = /^(\(\?<?[=!]|\\[1-9ck]|\\[pP]\{(?!Script=|Any\})[^}]{3,}\})$/;
/** A letter that is only itself to JavaScript, and something else to RE2. */
const PLAIN_LETTER = /^\\([aAzQEC])$/;

/** Gives nothing for a pattern that RE2 cannot express. */
export function toRe2(source: string): string | undefined {
  let fits = true;
  const translate = (token: string): string => {
    if (NOT_IN_RE2.test(token)) fits = false;
    if (token === "[") return "\\[";
    if (RENAMED[token] || !token.startsWith("[")) return RENAMED[token] ?? translateEscape(token);
    return `[${token.slice(1).replace(CLASS_TOKEN, translate)}`;
  };
  const pattern = source.replace(TOKEN, translate);
  return fits && compiles(fromRe2(pattern)) ? pattern : undefined;
}

function translateEscape(token: string): string {
  const digits = /^\\u\{?([0-9A-Fa-f]+)\}?$/.exec(token)?.[1];
  if (!digits) return token.replace(PLAIN_LETTER, "$1").replace("{Script=", "{");
  const code = Number.parseInt(digits, 16);
  const escaped = `\\${String.fromCharCode(code)}`;
  return code > 0x20 && code < 0x7f && fromRe2(escaped) === token ? escaped : `\\x{${digits}}`;
}

function compiles(source: string): boolean {
  try {
    return Boolean(new RegExp(source, "u"));
  } catch {
    return false;
  }
}
