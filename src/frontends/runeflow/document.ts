import { nearest } from "../../../runtime-lib/nearest.js";
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import { type Source, startOf } from "../../ir/source.js";
import { LIMITS } from "../../support/limits.js";
import { Region } from "../shared/region.js";
import { isComment, type Leaf, parseMarkdown, TAGS, tooDeepAt } from "./markdown.js";
import { type Prose, readProse } from "./prose.js";

/** A Markdown file, taken apart. */
export interface Document {
  frontmatter?: Region;
  fences: Region[];
  prose: Prose;
}

export const isWorkflowFence = ({ type, lang }: Leaf) => type === "code" && TAGS.includes(lang.toLowerCase());

export const isMistagged = ({ type, lang, value }: Leaf): boolean =>
  type === "code" && Boolean(nearest(lang, ["runeflow"]) || /^step \S+ type=/.test(value));

export function holdsWorkflow({ text }: Source): boolean {
  if (!/(```|~~~)\s*(runeflow|skill)/i.test(text)) return false;
  return tooDeepAt(text) !== undefined || parseMarkdown(text).some(isWorkflowFence);
}

export function readDocument(source: Source, diagnostics: Diagnostics): Document | undefined {
  const tooDeep = tooDeepAt(source.text);
  if (tooDeep) {
    const what = `more than ${LIMITS.nesting} levels of nesting`;
    return void diagnostics.add("limit-exceeded", { source, ...tooDeep }, { what });
  }
  // Blank lines above the frontmatter are a common slip, and would turn it into prose.
  const lead = /^\s*\n(?=---[ \t]*\n[\w-]+:)/.exec(source.text)?.[0].length ?? 0;
  const nodes = parseMarkdown(source.text, lead);
  const contentOf = ({ start }: Leaf, text: string) => new Region(source, source.text.indexOf("\n", start) + 1, text);

  const code = nodes.filter((node) => node.type === "code");
  const fences = code.filter(isWorkflowFence);
  const yaml = nodes.find((node) => node.type === "yaml");
  if (!yaml && /^---[ \t]*\n[\w-]+:/.test(source.text.slice(lead, lead + 200))) {
    diagnostics.add(
      "unclosed-block",
      { source, start: lead, end: lead + 3 },
      { what: "The frontmatter", closer: "---" },
    );
    return undefined;
  }
  if (fences.length === 0) {
    reportNoWorkflow(source, code, diagnostics);
    return undefined;
  }

  const comments = nodes.filter(isComment);
  const layout = { fences, code, hidden: [...(yaml ? [yaml] : []), ...comments] };
  return {
    // YAML forbids tabs for indentation, which editors put in all the same.
    frontmatter:
      yaml &&
      contentOf(
        yaml,
        yaml.value.replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length)),
      ),
    fences: fences.map((fence) => contentOf(fence, fence.value)),
    prose: readProse(source, layout, diagnostics),
  };
}

function reportNoWorkflow(source: Source, code: Leaf[], diagnostics: Diagnostics): void {
  const mistagged = code.find(isMistagged);
  if (mistagged) {
    diagnostics.add(
      "no-workflow",
      { source, start: mistagged.start, end: mistagged.end },
      {
        cause: "this fence is not tagged `runeflow`",
        help: "Open it with ```runeflow.",
      },
    );
  } else if (/\.(ya?ml|json|ts)$/i.test(source.path)) {
    diagnostics.add("no-workflow", startOf(source), {
      cause: "it is not Markdown",
      help: "wfc reads Markdown files with a ```runeflow fence.",
    });
  } else {
    diagnostics.add("no-workflow", startOf(source), {
      cause: "it has no `runeflow` fence",
      help: "Put the steps between a line of ```runeflow and a line of ```. `wfc import` makes a workflow of a plain skill.",
    });
  }
}
