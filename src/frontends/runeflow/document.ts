import type { Code, Nodes, Root } from "mdast";
import remarkFrontmatter from "remark-frontmatter";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { nearest } from "../../../runtime-lib/nearest.js";
import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import { type Source, type Span, startOf } from "../../ir/source.js";
import { Region } from "../shared/region.js";
import { type Prose, readProse, type Stretch } from "./prose.js";

const TAGS = ["runeflow", "skill"];

/** A Markdown file, taken apart. */
export interface Document {
  frontmatter?: Region;
  fences: Region[];
  prose: Prose;
}

const parseMarkdown = (text: string): Root => unified().use(remarkParse).use(remarkFrontmatter).parse(text);

const isWorkflowFence = (node: Nodes) => node.type === "code" && TAGS.includes(node.lang?.toLowerCase() ?? "");

export function holdsWorkflow({ text }: Source): boolean {
  return /(```|~~~)\s*(runeflow|skill)/i.test(text) && leavesOf(parseMarkdown(text)).some(isWorkflowFence);
}

export function readDocument(source: Source, diagnostics: Diagnostics): Document | undefined {
  // Blank lines above the frontmatter are a common slip, and would turn it into prose.
  const lead = /^\s*\n(?=---[ \t]*\n[\w-]+:)/.exec(source.text)?.[0].length ?? 0;
  const nodes = leavesOf(parseMarkdown(source.text.slice(lead)));
  const stretchOf = ({ position }: Nodes): Stretch => ({
    start: lead + (position?.start.offset ?? 0),
    end: lead + (position?.end.offset ?? 0),
  });
  const contentOf = (node: Nodes, text: string) =>
    new Region(source, source.text.indexOf("\n", stretchOf(node).start) + 1, text);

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
    reportNoWorkflow(source, code, (node) => ({ source, ...stretchOf(node) }), diagnostics);
    return undefined;
  }

  const comments = nodes.filter((node) => node.type === "html" && node.value.trimStart().startsWith("<!--"));
  const layout = {
    fences: fences.map(stretchOf),
    code: code.map(stretchOf),
    hidden: [...(yaml ? [yaml] : []), ...comments].map(stretchOf),
  };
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

function leavesOf(root: Root): Nodes[] {
  const leaves: Nodes[] = [];
  const pending: Nodes[] = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if ("children" in node) for (const child of node.children.toReversed()) pending.push(child);
    else leaves.push(node);
  }
  return leaves;
}

function reportNoWorkflow(source: Source, code: Code[], spanOf: (node: Code) => Span, diagnostics: Diagnostics): void {
  const mistagged = code.find(
    ({ lang, value }) => (lang && nearest(lang, ["runeflow"])) || /^step \S+ type=/.test(value),
  );
  if (mistagged) {
    diagnostics.add("no-workflow", spanOf(mistagged), {
      cause: "this fence is not tagged `runeflow`",
      help: "Open it with ```runeflow.",
    });
  } else if (/\.(ya?ml|json|ts)$/i.test(source.path)) {
    diagnostics.add("no-workflow", startOf(source), {
      cause: "it is not Markdown",
      help: "wfc reads Markdown files with a ```runeflow fence.",
    });
  } else {
    diagnostics.add("no-workflow", startOf(source), {
      cause: "it has no `runeflow` fence",
      help: "Put the steps between a line of ```runeflow and a line of ```.",
    });
  }
}
