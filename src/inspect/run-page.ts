// `--format html`: one file that loads nothing. What a run holds enters it only as JSON, which client/ shows as text.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { printable } from "../../runtime-lib/progress/format.js";
import { withAnswers } from "../../runtime-lib/script/report.js";
import { captionOf, excerpt } from "../graph/captions.js";
import { inPackage } from "../package-root.js";
import { draw } from "./layout.js";
import type { PageData, PageStep, Section } from "./page-data.js";
import type { Run } from "./read-run.js";
import {
  attemptFacts,
  attemptSections,
  costFacts,
  definitionSections,
  errorSections,
  formatTime,
  runFacts,
  valueSections,
} from "./sections.js";
import { durationOf, nameOf, type StepNode, walk } from "./tree.js";

/** The characters that a page spends on one text: its share of the whole, within bounds. */
const TEXT_LENGTH = { whole: 20_000_000, least: 2000, most: 200_000 };
const LONGEST_CAPTION = 200;

export function runPage(run: Run, selected?: StepNode): string {
  const [script, style] = ["js", "css"].map((type) => readFileSync(inPackage("dist", `run-page.${type}`), "utf8"));
  const allow = (text = "") => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const policy = [
    "default-src 'none'",
    `script-src ${allow(script)}`,
    `style-src ${allow(style)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>wfc run</title>
<style>${style}</style>
</head>
<body>
<noscript>This page needs JavaScript. <code>wfc inspect-run --format table</code> shows the run as text.</noscript>
<script type="application/json" id="run">${JSON.stringify(pageData(run, selected)).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</body>
</html>`;
}

function pageData(run: Run, selected: StepNode | undefined): PageData {
  const placed = [...walk(run)];
  const places = new Map(placed.map(({ node }, index) => [node, index]));
  const placeOf = (node: StepNode) => places.get(node) ?? 0;
  const share = TEXT_LENGTH.whole / placed.reduce((count, { node }) => count + node.attempts.length, 1);
  const length = Math.round(Math.min(TEXT_LENGTH.most, Math.max(TEXT_LENGTH.least, share)));
  const shown = (sections: Section[]) => sections.map((section) => ({ ...section, text: clip(section.text, length) }));

  const steps = placed.map(
    ({ node, parent, depth }): PageStep => ({
      path: node.path,
      name: nameOf(node),
      parent: parent && placeOf(parent),
      depth,
      caption: excerpt(
        captionOf({ ...node.outline, ...(node.kind === "each" && { detail: node.outline?.each }), kind: node.kind }),
        LONGEST_CAPTION,
      ),
      status: node.status,
      ms: durationOf(node),
      facts: [node.kind, ...(node.outline?.label ? [node.outline.label] : []), ...costFacts(node)],
      after: [],
      sections: shown(definitionSections(node)),
      attempts: node.attempts.map((attempt) => ({
        status: attempt.status,
        facts: attemptFacts(attempt),
        from: attempt.from,
        to: attempt.to ?? (node.children.length > 0 ? run.durationMs : attempt.turn.to),
        sections: shown(attemptSections(run, attempt)),
      })),
    }),
  );
  for (const { children, links } of [run, ...places.keys()]) {
    for (const link of links) {
      const [from, to] = [link.from, link.to].map((stop) => (typeof stop === "number" ? children[stop] : undefined));
      if (from && to) steps[placeOf(to)]?.after.push(placeOf(from));
    }
  }

  const { id, workflow = "", status, error, waiting, resume, durationMs, unpack } = run;
  return {
    id,
    workflow,
    status,
    facts: runFacts(run),
    notes: notesOn(run),
    sections: shown([
      ...errorSections(error),
      ...valueSections("Input", unpack(run.inputs)),
      ...valueSections("Output", unpack(run.outputs)),
    ]),
    failure: error && { step: error.step, message: clip(error.message, length) },
    waiting,
    resume: resume && withAnswers(resume, waiting),
    durationMs,
    resumes: run.turns.slice(1).map(({ from, startedAt }) => ({ from, time: formatTime(startedAt) })),
    steps,
    selected: selected && placeOf(selected),
    drawing: draw(run, placeOf),
  };
}

function notesOn({ damage, status, hasOutline }: Run): string[] {
  return [
    damage && `${damage} Only what comes before is shown.`,
    status === "running" && `The run was still going on at ${formatTime(Date.now())}, when this page was written.`,
    !hasOutline &&
      "This run has no record of its workflow's shape. The graph shows the steps that ran, in their order.",
  ].filter((note) => typeof note === "string");
}

/** Keeps both ends, since a log's last lines matter most. */
function clip(text: string, length: number): string {
  if (text.length <= length) return printable(text);
  const half = length >> 1;
  const gap = `[${text.length - 2 * half} characters are left out. wfc inspect-run --step shows all.]`;
  return printable(`${text.slice(0, half)}\n\n${gap}\n\n${text.slice(-half)}`);
}
