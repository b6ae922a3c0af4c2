// The top of the page: how the run stands, and what to do about it.
import type { PageData } from "../page-data.js";
import { LOOK_OF_RUN } from "../status.js";
import { badge, button, copyButton, facts, html } from "./dom.js";
import type { Selection } from "./selection.js";

export function summary(run: PageData, selection: Selection): HTMLElement {
  const look = LOOK_OF_RUN[run.status];
  const link = (path: string) => button({ class: "link" }, () => selection.set(selection.placeOf(path)), path);
  const said = (text: string) => html("span", { class: "said" }, text.trim());
  const { failure } = run;
  const causes = [
    ...(failure
      ? [html("p", {}, failure.step ? link(failure.step) : "The workflow", " failed: ", said(failure.message))]
      : []),
    ...run.waiting.map(({ path, prompt, choices }) =>
      html("p", {}, link(path), " asks", choices?.length ? ` [${choices.join(" / ")}]: ` : ": ", said(prompt)),
    ),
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
