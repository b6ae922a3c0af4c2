import type { PageStep } from "../page-data.js";
import { BY_URGENCY, STEP_STATUSES, type StepStatus } from "../status.js";
import { button, html, sign } from "./dom.js";

/**
 * A search field, and a button with a count for each status.
 * `onChange` gets the places of the steps that pass both.
 */
export function filters(steps: PageStep[], onChange: (places: number[]) => void) {
  const chosen = new Set<StepStatus>();
  const search = html("input", {
    type: "search",
    class: "end",
    placeholder: "Search steps and texts  /",
    "aria-label": "Search",
  });
  let texts: string[] | undefined;
  const update = () => {
    const query = search.value.trim().toLowerCase();
    if (query) texts ??= steps.map(textOf);
    const passes = ({ status }: PageStep, place: number) =>
      (chosen.size === 0 || chosen.has(status)) && (!query || texts?.[place]?.includes(query));
    onChange(steps.flatMap((step, place) => (passes(step, place) ? place : [])));
  };
  search.addEventListener("input", update);
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.select();
  });

  const chips = BY_URGENCY.flatMap((status) => {
    const count = steps.filter((step) => step.status === status).length;
    const toggle = () => {
      if (!chosen.delete(status)) chosen.add(status);
      chip.setAttribute("aria-pressed", String(chosen.has(status)));
      update();
    };
    const attributes = { class: "chip", "data-status": status, "aria-pressed": "false" };
    const chip = button(attributes, toggle, sign(status), `${count} ${STEP_STATUSES[status].words}`);
    return count > 0 ? chip : [];
  });
  return { search, chips: html("div", { class: "chips", role: "group", "aria-label": "Show only" }, chips) };
}

function textOf(step: PageStep): string {
  const texts = [step, ...step.attempts].flatMap(({ sections }) => sections.map(({ text }) => text));
  return [step.path, step.caption, ...texts].join("\n").toLowerCase();
}
