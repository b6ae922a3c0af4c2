import type { PageData } from "../page-data.js";
import { details } from "./details.js";
import { html } from "./dom.js";
import { graph } from "./graph.js";
import { Selection } from "./selection.js";
import { summary } from "./summary.js";
import { timeline } from "./timeline.js";

/** The step that the run stands at, which is what most readers come for. */
function stepOfInterest({ steps, failure, waiting }: PageData, selection: Selection): number | undefined {
  const path = failure?.step ?? waiting[0]?.path;
  if (path !== undefined) return selection.placeOf(path);
  const open = steps.findLastIndex(({ status }) => status === "running" || status === "interrupted");
  return open === -1 ? undefined : open;
}

const run: PageData = JSON.parse(document.getElementById("run")?.textContent ?? "");
const selection = new Selection(run.steps);
document.title = `${run.workflow} ${run.id}: ${run.status}`;
document.body.append(
  summary(run, selection),
  html("main", {}, graph(run, selection), timeline(run, selection), details(run, selection)),
);
selection.set(selection.addressed ?? run.selected ?? stepOfInterest(run, selection));
