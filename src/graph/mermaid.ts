// Draws an outline as a Mermaid flowchart.
import { plural } from "../../runtime-lib/progress/format.js";
import { captionOf, excerpt } from "./captions.js";
import { exitsOf, type Link, linksOf, type Stop } from "./links.js";
import type { OutlineStep } from "./outline.js";

/** Mermaid 11 refuses more, and only the site that embeds it can raise `maxEdges` and `maxTextSize`. */
export const MERMAID_LIMITS = { edges: 500, characters: 50_000 };
const LONGEST_LINE = 60;

interface Detail {
  /** Groups and calls below this many levels are drawn as one node. */
  depth: number;
  /** More siblings than this share nodes with their neighbours. */
  siblings: number;
}

const ALL = Number.POSITIVE_INFINITY;
/** Ever less detail. The last always fits: 25 nodes have at most 350 arrows. */
const DETAILS: Detail[] = [
  ...[ALL, 100, 50, 25].map((siblings) => ({ depth: ALL, siblings })),
  ...[2, 1, 0].flatMap((depth) => [ALL, 100, 25].map((siblings) => ({ depth, siblings }))),
];

/** Leaves out as little as it must for Mermaid to render the chart, unless it is to be `full`. */
export function mermaidOf(steps: OutlineStep[], { full = false } = {}): { text: string; isFolded: boolean } {
  let result = { text: "", isFolded: false };
  for (const detail of DETAILS) {
    const chart = new Chart(detail);
    // Mermaid needs a statement, and a workflow needs no step.
    const body = steps.length > 0 ? chart.body(steps, undefined, 0) : [chart.exit("end").line];
    result = { text: ["flowchart TD", ...indented(body)].join("\n"), isFolded: detail !== DETAILS[0] };
    if (full || (chart.edges <= MERMAID_LIMITS.edges && result.text.length < MERMAID_LIMITS.characters)) break;
  }
  return result;
}

interface Drawn {
  id: string;
  lines: string[];
}

const SHAPES: Partial<Record<OutlineStep["kind"], [string, string]>> = {
  llm: ["(", ")"],
  agent: ["(", ")"],
  branch: ["{{", "}}"],
  gate: ["[/", "/]"],
  fail: [">", "]"],
};

class Chart {
  edges = 0;
  private readonly uses = new Map<string, number>();

  constructor(private readonly detail: Detail) {}

  body(steps: OutlineStep[], kind: OutlineStep["kind"] | undefined, level: number): string[] {
    const size = Math.ceil(steps.length / this.detail.siblings) || 1;
    const nodes: Drawn[] = [];
    for (let start = 0; start < steps.length; start += size)
      nodes.push(this.node(steps.slice(start, start + size), level));

    const links = linksOf(steps, kind);
    const exits = new Map(exitsOf(links).map((name) => [name, this.exit(name)]));
    if (kind === "loop")
      links.push({ from: exits.has("end") ? "end" : steps.length - 1, to: 0, label: "next round", isDashed: true });
    const idOf = (stop: Stop) => (typeof stop === "number" ? nodes[Math.floor(stop / size)] : exits.get(stop))?.id;
    const arrows = new Set(
      links.flatMap((link) => {
        const [from, to] = [idOf(link.from), idOf(link.to)];
        if (size === 1) return `${from} ${arrowOf(link)} ${to}`;
        return from === to ? [] : `${from} --> ${to}`;
      }),
    );
    this.edges += arrows.size;
    return [...nodes.flatMap(({ lines }) => lines), ...[...exits.values()].map(({ line }) => line), ...arrows];
  }

  exit(name: "end" | "fail"): { id: string; line: string } {
    const id = this.idFor(name);
    return { id, line: `${id}([${quoted(name)}])` };
  }

  /** One step, or a stretch of them. */
  private node(steps: OutlineStep[], level: number): Drawn {
    const [step, last] = [steps[0], steps.at(-1)] as [OutlineStep, OutlineStep];
    const id = this.idFor(step.id);
    if (step !== last)
      return { id, lines: [`${id}[[${quoted(`${step.id} … ${last.id}`, plural(steps.length, "step"))}]]`] };
    const notes = [
      captionOf(step),
      ...(step.each ? [`for each of ${step.each}`] : []),
      ...(step.skip_if ? [`skip if ${step.skip_if}`] : []),
    ];
    if (step.steps?.length && level < this.detail.depth) {
      // A title of several lines would cover the steps below it.
      const title = `subgraph ${id} ["${[step.id, ...notes].map(escaped).join(" · ")}"]`;
      return {
        id,
        lines: [title, ...indented(["direction TB", ...this.body(step.steps, step.kind, level + 1)]), "end"],
      };
    }
    const [open, close] = step.steps || step.each ? ["[[", "]]"] : (SHAPES[step.kind] ?? ["[", "]"]);
    return { id, lines: [id + open + quoted(step.id, ...notes) + close] };
  }

  /** The prefix keeps keywords such as `end` out. The number cannot be part of a name, which has no `__`. */
  private idFor(name: string): string {
    const id = `s_${name.slice(0, 40)}`.replace(/[^A-Za-z0-9]+/g, "_").replace(/_$/, "");
    const use = (this.uses.get(id) ?? 0) + 1;
    this.uses.set(id, use);
    return use === 1 ? id : `${id}__${use}`;
  }
}

const indented = (lines: string[]) => lines.map((line) => `  ${line}`);

const arrowOf = ({ label, isDashed }: Link) => (isDashed ? "-.->" : "-->") + (label ? `|${label}|` : "");

const quoted = (...lines: string[]) => `"${lines.map(escaped).join("<br>")}"`;

/** What Mermaid would read as its own syntax, as HTML, as Markdown or as mathematics, even between quotes. */
const SPECIAL = new RegExp(
  [
    /["#$%&*<>@[\\\]`~]/,
    /(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u,
    /:(?! )|\u200b/,
    /^[-+=|]|(?<=^\d+)[.)]|(?<=www)\./,
    /(?<=direction) /,
  ]
    .map(({ source }) => source)
    .join("|"),
  "giu",
);

/** Formulas, line breaks and icons are found after entities are decoded. A space of no width in them prevents that. */
const DECODED_FIRST = /(?<=\$)(?=\$)|(?<=\\)(?=n)|(?<=fa[bklrs]?:)(?=fa-)/g;

const escaped = (text: string) =>
  excerpt(text, LONGEST_LINE)
    .replace(DECODED_FIRST, "\u200b")
    .replace(SPECIAL, (character) => `#${character.codePointAt(0)};`);
