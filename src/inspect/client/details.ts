import type { PageAttempt, PageData, PageStep, Section } from "../page-data.js";
import { badge, button, type Child, copyButton, facts, html, pane, sign } from "./dom.js";
import type { Selection } from "./selection.js";

const MOST_LINKS = 20;

export function details(run: PageData, selection: Selection): HTMLElement {
  const { steps } = run;
  const links = (title: string, places: number[]) =>
    places.length > 0 &&
    html(
      "p",
      { class: "links" },
      html("span", { class: "facts" }, title),
      [...new Set(places)].slice(0, MOST_LINKS).map((place) => {
        const { status, name } = steps[place] as PageStep;
        const follow = () => {
          selection.set(place);
          // The button is gone now, and the focus would fall back to the top of the page.
          view.focus();
        };
        return button({ class: "link" }, follow, sign(status), name);
      }),
      places.length > MOST_LINKS && `and ${places.length - MOST_LINKS} more`,
    );

  const describe = (step: PageStep, place: number): Child[] => [
    html("div", { class: "title" }, html("h3", {}, step.path), badge(step.status)),
    html("p", {}, facts(step.facts)),
    links("In", step.parent === undefined ? [] : [step.parent]),
    links("Follows", step.after),
    links(
      "Leads to",
      steps.flatMap(({ after }, other) => (after.includes(place) ? other : [])),
    ),
    ...step.sections.map(section),
    // The latest attempt is the one that counts.
    ...step.attempts.map(attempt).reverse(),
  ];
  const describeRun = (): Child[] => [
    html("div", { class: "title" }, html("h3", {}, "The run")),
    ...run.sections.map(section),
    html("p", { class: "note" }, "Choose a step to see its attempts. ↑ and ↓ move among the steps, and / searches."),
  ];

  const view = html("div", { class: "view", tabindex: 0, role: "group", "aria-label": "The chosen step" });
  selection.watch((place = -1) => {
    const step = steps[place];
    view.replaceChildren(html("div", { class: "sheet" }, step ? describe(step, place) : describeRun()));
    view.scrollTop = 0;
  });
  return pane("Details", [], view);
}

function attempt({ status, facts: list, sections }: PageAttempt, index: number, all: PageAttempt[]): HTMLElement {
  return html(
    "details",
    { open: index === all.length - 1 ? "" : undefined },
    html("summary", {}, html("b", {}, `Attempt ${index + 1}`), badge(status), html("div", {}, facts(list))),
    sections.map(section),
  );
}

function section({ title, text, isError }: Section): HTMLElement {
  const body = html("pre", { "data-status": isError ? "failed" : undefined }, text);
  return html(
    "div",
    { class: "section" },
    html("div", { class: "section-head" }, html("h4", {}, title), copyButton(body, title)),
    body,
  );
}
