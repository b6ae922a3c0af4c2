// What a job learns of a run that has ended: annotations, step outputs and a summary.
import { appendFileSync } from "node:fs";
import type { RunResult } from "../api.js";
import type { OpenRun } from "../engine/session.js";
import type { History } from "../journal/history.js";
import { formatChoices, formatDuration, formatUsage } from "../progress/format.js";
import { text } from "../values.js";
import { annotate } from "./log.js";

// GitHub drops a summary of more than 1 MiB. With these, one that is all escapes stays below that.
const MOST_ROWS = 200;
const LONGEST_CELL = 200;
const LONGEST_BLOCK = 20_000;

export function reportToJob(result: RunResult<unknown>, { journal: { history }, secrets }: OpenRun): void {
  const { run_id, status, error, waiting = [] } = result;
  const { GITHUB_OUTPUT, GITHUB_STEP_SUMMARY } = process.env;
  const outputs = secrets.redactValue(result.outputs);
  const news = waiting.map(({ path, prompt, choices }): [string, string] => [
    `${path} waits`,
    prompt + formatChoices(choices),
  ]);
  if (error) news.push([`${error.step ?? "The workflow"} failed`, `${error.message}\n${error.cause ?? ""}`.trim()]);
  for (const [title, message] of news) annotate(error ? "error" : "notice", title, message);

  if (GITHUB_OUTPUT) appendFileSync(GITHUB_OUTPUT, outputLines({ ...(outputs as object), outputs, run_id, status }));
  if (!GITHUB_STEP_SUMMARY) return;
  const block = news.map((lines) => lines.join(":\n")).join("\n\n") || JSON.stringify(outputs, null, 2);
  const summary = [
    element("h3", `${history.header?.workflow}: ${status}`),
    element("p", [`Run ${run_id}`, ...formatUsage(history.spent(""))].join(" · ")),
    outputs || news[0] ? element("pre", block, LONGEST_BLOCK) : "",
    `<table>${stepRows(history).join("")}</table>`,
  ];
  appendFileSync(GITHUB_STEP_SUMMARY, `\n${summary.join("\n")}\n\n`);
}

/** No value can end its own block, since none can know the delimiter. */
function outputLines(outputs: Record<string, unknown>): string {
  const end = crypto.randomUUID();
  return Object.entries(outputs)
    .map(([name, value]) => (/^[\w-]+$/.test(name) ? `${name}<<${end}\n${text(value)}\n${end}\n` : ""))
    .join("");
}

/** Of too many steps, the items and rounds that succeeded give way. */
function stepRows(history: History): string[] {
  const { steps } = history;
  return [...steps]
    .filter(([path, { finish }]) => steps.size <= MOST_ROWS || !path.includes("[") || finish?.status !== "success")
    .slice(0, MOST_ROWS)
    .map(([path, { finish, startedAt }]) => {
      const facts = finish ? [formatDuration(finish.at - startedAt), ...formatUsage(history.spent(path))] : [];
      const cells = [path, finish?.reason ?? "waiting", facts.join(" · ")];
      return `<tr>${cells.map((cell) => element("td", cell)).join("")}</tr>`;
    });
}

/** Markdown leaves a block of HTML alone up to the next empty line, so line ends are escaped too. */
function element(tag: string, content: string, longest = LONGEST_CELL): string {
  const shown = content.length > longest ? `${content.slice(0, longest)}…` : content;
  return `<${tag}>${shown.replace(/[&<\r\n]/g, (char) => `&#${char.charCodeAt(0)};`)}</${tag}>`;
}
