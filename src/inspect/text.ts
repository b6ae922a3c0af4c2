// `--format table`: a run, or one of its steps, for a terminal.
import { formatDuration, formatUsage, indent, printable } from "../../runtime-lib/progress/format.js";
import type { Paint } from "../../runtime-lib/progress/paint.js";
import { explainEnding } from "../../runtime-lib/script/report.js";
import { excerpt } from "../graph/captions.js";
import { alignColumns } from "../support/columns.js";
import type { Section } from "./page-data.js";
import type { Run } from "./read-run.js";
import { attemptFacts, attemptSections, costFacts, definitionSections, runFacts } from "./sections.js";
import { LOOK_OF_RUN, STEP_STATUSES, type StepStatus } from "./status.js";
import { type Body, durationOf, ownError, type StepNode, walk } from "./tree.js";

const LONGEST_NOTE = 100;

export function runText(run: Run, paint: Paint): string {
  const { id, workflow = "", status, error, waiting, resume } = run;
  const verdict = paint(STEP_STATUSES[LOOK_OF_RUN[status]].colour, status);
  const heading = `${paint("bold", printable(`${workflow} ${id}`.trim()))}  ${verdict}  ${facts(runFacts(run), paint)}`;
  return [heading, table(run, paint), resume && explainEnding({ error, waiting }, resume)].filter(Boolean).join("\n\n");
}

export function stepText(run: Run, node: StepNode, paint: Paint): string {
  const { path, kind, status, outline, attempts } = node;
  const about = [kind, ...(outline?.label ? [outline.label] : []), ...costFacts(node)];
  const sections = (list: Section[]) =>
    list.map(
      ({ title, text, isError }) =>
        `${paint(isError ? "red" : "cyan", printable(title))}\n${indent(printable(text).trimEnd())}`,
    );
  return [
    [
      `${paint("bold", printable(path))}  ${verdictOf(status, paint)}  ${facts(about, paint)}`,
      ...sections(definitionSections(node)),
    ],
    ...attempts.map((attempt, index) => [
      `${paint("bold", `Attempt ${index + 1}`)}  ${verdictOf(attempt.status, paint)}  ${facts(attemptFacts(attempt), paint)}`,
      ...sections(attemptSections(run, attempt)),
    ]),
    ...(node.children.length > 0 ? [[table(node, paint)]] : []),
  ]
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

const facts = (list: string[], paint: Paint) => paint("dim", printable(list.join(" · ")));

const verdictOf = (status: StepStatus, paint: Paint) =>
  paint(STEP_STATUSES[status].colour, STEP_STATUSES[status].words);

function table(body: Body, paint: Paint): string {
  const steps = [...walk(body)];
  if (steps.length === 0) return "No step has started.";
  const rows = steps.map(({ node, depth }) => {
    const { path, kind, status, attempts, usage } = node;
    const [ms, error] = [durationOf(node), ownError(node)];
    const cells = [
      "  ".repeat(depth) + path,
      kind,
      STEP_STATUSES[status].words,
      ms === undefined ? "" : formatDuration(ms),
      attempts.length > 1 ? String(attempts.length) : "",
      usage ? formatUsage(usage).join(", ") : "",
      error ? excerpt(printable(error.message), LONGEST_NOTE) : "",
    ];
    return cells.map(printable);
  });
  const header = ["STEP", "KIND", "STATUS", "TIME", "ATTEMPTS", "SPENT", "ERROR"];
  const isUsed = header.map((_, column) => rows.some((row) => row[column]));
  const [head = "", ...lines] = alignColumns([header, ...rows].map((row) => row.filter((_, column) => isUsed[column])));
  const signed = steps.map(({ node }, index) => {
    const { colour, sign } = STEP_STATUSES[node.status];
    const line = ` ${lines[index]}`;
    return node.status === "success" ? paint(colour, sign) + line : paint(colour, sign + line);
  });
  return [paint("dim", `  ${head}`), ...signed].join("\n");
}
