import type { Diagnostics } from "../../diagnostics/diagnostics.js";
import type { Source, Span } from "../../ir/source.js";

export interface Stretch {
  start: number;
  end: number;
}

/** The text of a file that models may be shown. */
export interface Prose {
  /** For each fence, the docs of a model step that names no guidance. */
  byFence: string[];
  /** For each fence, the last heading since the fence before it. The title does not count. */
  headings: (string | undefined)[];
  guidance: Map<string, { text: string; span: Span }>;
}

const HEADING = /^#{2,6}[ \t](.+)$/gm;
const MARKER = /^[ \t]*:::[ \t]*(?:guidance[ \t]*\[([^\]\n]*)\][ \t]*)?$/gm;

const inOrder = (stretches: Stretch[]) => stretches.sort((a, b) => a.start - b.start);

/** The lines that open guidance, with its name, or that close it. None in `quoted` counts. */
export function* guidanceMarkers(text: string, quoted: Stretch[]): Generator<Stretch & { name?: string }> {
  const stretches = inOrder([...quoted]);
  let passed = 0;
  for (const { 0: marker, 1: name, index: start } of text.matchAll(MARKER)) {
    const end = start + marker.length;
    while ((stretches[passed]?.end ?? Number.POSITIVE_INFINITY) <= start) passed++;
    if ((stretches[passed]?.start ?? Number.POSITIVE_INFINITY) >= end) yield { start, end, name };
  }
}

/** `fences` hold the workflow, `code` is all code, and `hidden` is frontmatter and comments. */
export function readProse(
  source: Source,
  layout: Record<"fences" | "code" | "hidden", Stretch[]>,
  diagnostics: Diagnostics,
): Prose {
  const notProse = inOrder([...layout.fences, ...layout.hidden]);

  const guidance: Prose["guidance"] = new Map();
  const blocks: Stretch[] = [];
  const guidanceText = cutter(source.text, notProse);
  let open: { name: string; span: Span } | undefined;
  const reportOpen = () =>
    open && diagnostics.add("unclosed-block", open.span, { what: `The guidance \`${open.name}\``, closer: ":::" });
  for (const { start, end, name } of guidanceMarkers(source.text, [...layout.code, ...layout.hidden])) {
    const span = { source, start, end };
    if (name !== undefined) {
      reportOpen();
      open = { name: name.trim(), span };
      const first = guidance.get(open.name);
      if (first)
        diagnostics.add(
          "duplicate-name",
          span,
          { what: "guidance", name: open.name },
          { span: first.span, label: "first named here" },
        );
      guidance.set(open.name, { text: "", span });
    } else if (open) {
      guidance.set(open.name, { text: guidanceText(open.span.end, start), span: open.span });
      blocks.push({ start: open.span.start, end: span.end });
      open = undefined;
    }
  }
  reportOpen();

  const excluded = inOrder([...notProse, ...blocks]);
  const all = cutter(source.text, excluded)(0, source.text.length);
  const section = cutter(source.text, excluded);
  const { fences } = layout;
  const sections = fences.map(({ start }, index) => section(fences[index - 1]?.end ?? 0, start));
  return {
    guidance,
    byFence: sections.map((text) => (fences.length > 1 && text) || all),
    headings: sections.map((text) => [...text.matchAll(HEADING)].at(-1)?.[1]?.trim()),
  };
}

/** Gives a function that takes parts of `text`, from left to right, without the stretches in `holes`. */
function cutter(text: string, holes: Stretch[]): (start: number, end: number) => string {
  let next = 0;
  return (start, end) => {
    const parts: string[] = [];
    let at = start;
    for (let hole = holes[next]; hole && hole.start < end; hole = holes[++next]) {
      if (hole.start > at) parts.push(text.slice(at, hole.start));
      at = Math.max(at, hole.end);
    }
    return [...parts, text.slice(at, Math.max(at, end))]
      .join("")
      .replace(/\n{3,}/g, "\n\n")
      .trim();
  };
}
