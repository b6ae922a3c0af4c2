// A row for each step. Only the rows in view exist, so a run of any length scrolls smoothly.
import { formatDuration } from "../../../runtime-lib/progress/format.js";
import type { PageData, PageStep } from "../page-data.js";
import { STEP_STATUSES } from "../status.js";
import { html, pane, sign, styled } from "./dom.js";
import { filters } from "./filters.js";
import type { Selection } from "./selection.js";

const ROW_HEIGHT = 28;
const SPARE_ROWS = 10;
const INDENT = 14;

export function timeline(run: PageData, selection: Selection): HTMLElement {
  const { steps, durationMs, resumes } = run;
  let shown = [...steps.keys()];
  const percent = (ms: number) => `${(100 * ms) / (durationMs || 1)}%`;
  const resumeMarks = () =>
    resumes.map(({ from, time }) =>
      styled(html("i", { class: "resumed", title: `Resumed at ${time}` }), { left: percent(from) }),
    );

  const row = (place: number, position: number) => {
    const { path, name, depth, status, ms, attempts } = steps[place] as PageStep;
    const isGroup = steps[place + 1]?.parent === place;
    const bars = attempts.map(({ status, from, to, facts }) =>
      styled(html("i", { class: isGroup ? "bar thin" : "bar", "data-status": status, title: facts.join(" · ") }), {
        left: percent(from),
        width: percent(to - from),
      }),
    );
    // Among filtered rows, a name without its parent's would not tell which step it is.
    const isWhole = shown.length === steps.length;
    const label = html("span", { class: "name", title: path }, sign(status), html("span", {}, isWhole ? name : path));
    const time = ms === undefined ? "" : formatDuration(ms);
    const element = html(
      "div",
      {
        class: "row",
        id: `row-${place}`,
        role: "option",
        "aria-label": `${path}: ${STEP_STATUSES[status].words} ${time}`.trim(),
        "aria-selected": String(place === selection.current),
        "aria-posinset": position + 1,
        "aria-setsize": shown.length,
      },
      styled(label, { paddingLeft: `${isWhole ? depth * INDENT : 0}px` }),
      html("span", { class: "track" }, resumeMarks(), bars),
      html("span", { class: "time" }, time),
    );
    element.addEventListener("click", () => selection.set(place));
    return styled(element, { top: `${position * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` });
  };

  const rows = html("div", { class: "rows" });
  const view = html("div", { class: "view", role: "listbox", "aria-label": "Steps in time", tabindex: 0 }, rows);
  const paint = () => {
    rows.style.height = `${shown.length * ROW_HEIGHT}px`;
    const first = Math.max(0, Math.floor(view.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const inView = shown.slice(first, first + view.clientHeight / ROW_HEIGHT + 2 * SPARE_ROWS);
    rows.replaceChildren(...inView.map((place, index) => row(place, first + index)));
    if (shown.length === 0)
      rows.append(html("p", { class: "note" }, steps.length > 0 ? "No step matches." : "No step has started."));
  };
  view.addEventListener("scroll", paint);
  new ResizeObserver(paint).observe(view);

  selection.followKeys(view, () => shown);
  selection.watch((place) => {
    const top = shown.indexOf(place ?? -1) * ROW_HEIGHT;
    paint();
    // Two rows' room around it show what came before and after.
    const [lowest, highest] = [top + 3 * ROW_HEIGHT - view.clientHeight, top - 2 * ROW_HEIGHT];
    if (top >= 0) view.scrollTop = Math.min(highest, Math.max(lowest, view.scrollTop));
    view.setAttribute("aria-activedescendant", top < 0 ? "" : `row-${place}`);
  });

  const { search, chips } = filters(steps, (places) => {
    shown = places;
    view.scrollTop = 0;
    paint();
  });
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    view.focus();
    selection.set(shown[0]);
  });
  const axis = html(
    "div",
    { class: "axis", "aria-hidden": "true" },
    html("span", {}, "Step"),
    html(
      "span",
      { class: "track" },
      [0, durationMs].map((ms) => html("span", {}, ms ? formatDuration(ms) : "0")),
    ),
    html("span", { class: "time" }, "Time"),
  );
  return pane("Timeline", [search], chips, axis, view);
}
