// Finds the code, comments and frontmatter of a Markdown file, as CommonMark has them.
import type { Nodes } from "mdast";
import remarkFrontmatter from "remark-frontmatter";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { LIMITS } from "../../support/limits.js";
import type { Stretch } from "./prose.js";

export const TAGS = ["runeflow", "skill"];

export interface Leaf extends Stretch {
  type: "code" | "html" | "yaml";
  value: string;
  /** The first word after a fence's opening. */
  lang: string;
}

export const isComment = ({ type, value }: Leaf): boolean => type === "html" && value.trimStart().startsWith("<!--");

/** Headings and inline styles do not make or hide fences, and some take quadratic time on odd input. */
const UNUSED = [
  "attention",
  "autolink",
  "characterReference",
  "labelEnd",
  "labelStartImage",
  "labelStartLink",
  "setextUnderline",
];

const processor = unified()
  .data("micromarkExtensions", [{ disable: { null: UNUSED } }])
  .use(remarkParse)
  .use(remarkFrontmatter);

const MARKER = String.raw`(?:>[ \t]*|(?:[-+*]|\d{1,9}[.)])[ \t]+)`;
const NESTED = new RegExp(
  String.raw`^[ \t]*${MARKER}{${LIMITS.nesting + 1}}|^[ \t]{${LIMITS.nesting * 4}}[ \t]*${MARKER}|<!--|-->`,
  "gm",
);

/** Where quotes, lists or open comments pass the limit, beyond which remark takes quadratic time. */
export function tooDeepAt(text: string): Stretch | undefined {
  let openComments = 0;
  for (const { 0: found, index } of text.matchAll(NESTED)) {
    const isRuler = /^[-*> ]{1,200}(\n|$)/.test(text.slice(index, index + 202));
    if (found === "-->") openComments = 0;
    else if (found === "<!--" ? ++openComments > LIMITS.nesting : !isRuler)
      return { start: index, end: index + found.length };
  }
  return undefined;
}

/**
 * remark is slow over long fences, so it is first given the text without their bodies. That gives the same
 * result if each of them turns out to be a fence, and not, say, part of a comment. Otherwise it gets the whole text.
 */
export function parseMarkdown(text: string, from = 0): Leaf[] {
  const bodies = likelyBodies(text, from);
  return leavesWithout(bodies, text, from) ?? leavesWithout([], text, from) ?? [];
}

interface Body extends Stretch {
  opener: number;
}

/** What lies between a workflow's opening fence at the left edge, and the first line that would close it. */
function likelyBodies(text: string, from: number): Body[] {
  const bodies: Body[] = [];
  const opener = new RegExp(`(?<=^|\\n)(\`{3,}|~{3,})(?:${TAGS.join("|")})\\n`, "g");
  opener.lastIndex = from;
  for (let match = opener.exec(text); match; match = opener.exec(text)) {
    const [, fence = ""] = match;
    const closer = new RegExp(`\\n {0,3}${fence[0]}{${fence.length},}[ \\t]*(?=\\n|$)`, "g");
    closer.lastIndex = opener.lastIndex - 1;
    const end = closer.exec(text)?.index;
    if (end === undefined) break;
    bodies.push({ opener: match.index, start: opener.lastIndex, end: end + 1 });
    opener.lastIndex = closer.lastIndex;
  }
  return bodies;
}

/** Gives nothing if one of the bodies is not that of a fence. */
function leavesWithout(bodies: Body[], text: string, from: number): Leaf[] | undefined {
  const kept = [...bodies, { start: text.length }].map(({ start }, index) =>
    text.slice(bodies[index - 1]?.end ?? from, start),
  );
  const leaves: Leaf[] = [];
  let [shift, restored] = [from, 0];
  const pending: Nodes[] = [processor.parse(kept.join(""))];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if ("children" in node) for (const child of node.children.toReversed()) pending.push(child);
    if (node.type !== "code" && node.type !== "html" && node.type !== "yaml") continue;
    const start = shift + (node.position?.start.offset ?? 0);
    const body = bodies[restored];
    let { value } = node;
    if (node.type === "code" && body?.opener === start) {
      value = text.slice(body.start, body.end - 1);
      shift += body.end - body.start;
      restored++;
    }
    const lang = (node.type === "code" && node.lang) || "";
    leaves.push({ type: node.type, value, lang, start, end: shift + (node.position?.end.offset ?? 0) });
  }
  return restored === bodies.length ? leaves : undefined;
}
