// The top of the page: how the run stands, and what to do about it.
import type { PageData } from "../page-data.js";
import { LOOK_OF_RUN } from "../status.js";
import { badge, button, copyButton, facts, html } from "./dom.js";
import type { Selection } from "./selection.js";

/** The timeline lists the others. Each is a stop for the Tab key on the way there. */
const MOST_QUESTIONS = 3;

export function summary(run: PageData, selection: Selection): HTMLElement {
  const look = LOOK_OF_RUN[run.status];
  const link = (path: string) => button({ class: "link" }, () => selection.set(selection.placeOf(path)), path);
  const { failure } = run;
  const causes = [
    ...(failure
      ? [html("p", {}, failure.step ? link(failure.step) : "The workflow", " failed: ", failure.message)]
      : []),
    ...run.waiting
      .slice(0, MOST_QUESTIONS)
      .map(({ path, prompt, choices }) =>
        html("p", {}, link(path), " asks", choices?.length ? ` [${choices.join(" / ")}]: ` : ": ", prompt),
      ),
    run.waiting.length > MOST_QUESTIONS && html("p", {}, `${run.waiting.length} questions in all`),
  ];
  return html(
    "header",
    {},
    html(
      "div",
      { class: "title" },
      html("h1", {}, run.workflow, " ", html("span", {}, run.id)),
      badge(look, run.status),
      facts(run.facts),
      button({ class: "quiet end" }, () => selection.set(undefined), "Inputs and outputs"),
      button({ class: "quiet" }, switchTheme, "Light or dark"),
    ),
    run.resume !== undefined &&
      html(
        "div",
        { class: "banner", "data-status": look },
        html("div", { class: "causes" }, causes),
        resumeLine(run.resume),
      ),
    run.notes.map((note) => html("p", { class: "note" }, note)),
  );
}

function resumeLine(command: string): HTMLElement {
  const code = html("code", {}, command);
  return html("div", { class: "resume" }, "Continue with", code, copyButton(code, "the command"));
}

function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}
