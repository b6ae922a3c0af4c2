import type { Arrow, Box, PageData, PageStep, Point } from "../page-data.js";
import { STEP_STATUSES } from "../status.js";
import { button, html, pane, sign, styled, svg } from "./dom.js";
import type { Selection } from "./selection.js";

const ZOOM = { step: 1.25, least: 0.1, most: 3, leastLegible: 0.7 };
const MARGIN = 40;

export function graph({ drawing, steps }: PageData, selection: Selection): HTMLElement {
  const { width, height } = drawing;
  const elements = new Map<number, HTMLElement>();
  const boxes = drawing.boxes.map((box) => {
    const element =
      box.form === "exit" ? html("div", { class: "exit" }, box.name) : stepBox(box, steps[box.step] as PageStep);
    if (box.form !== "exit") elements.set(box.step, element);
    return styled(element, {
      left: `${box.x}px`,
      top: `${box.y}px`,
      width: `${box.width}px`,
      height: `${box.height}px`,
    });
  });
  const arrows = svg("svg", { width, height, "aria-hidden": "true" }, drawing.arrows.map(arrow));
  const canvas = styled(html("div", { class: "canvas" }, arrows, boxes), {
    width: `${width}px`,
    height: `${height}px`,
  });
  const view = html("div", { class: "view", role: "listbox", "aria-label": "Steps as a graph", tabindex: 0 }, canvas);

  view.addEventListener("click", ({ target }) => {
    const step = target instanceof Element ? target.closest<HTMLElement>("[data-step]")?.dataset.step : undefined;
    selection.set(step === undefined ? undefined : Number(step));
  });
  selection.followKeys(view, () => [...elements.keys()]);
  let marked: HTMLElement | undefined;
  const reveal = () => (marked?.firstElementChild ?? marked)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  selection.watch((selected) => {
    // A tile stands for the steps in it too.
    let step = selected;
    while (step !== undefined && !elements.has(step)) step = steps[step]?.parent;
    marked?.setAttribute("aria-selected", "false");
    marked = elements.get(step ?? -1);
    marked?.setAttribute("aria-selected", "true");
    view.setAttribute("aria-activedescendant", marked?.id ?? "");
    reveal();
  });

  let scale = 1;
  const zoomTo = (wanted: number) => {
    scale = Math.min(ZOOM.most, Math.max(ZOOM.least, wanted));
    canvas.style.zoom = String(scale);
    reveal();
  };
  const toFit = (room: number, size: number) => Math.min(1, (room - MARGIN) / size);
  requestAnimationFrame(() => zoomTo(Math.max(ZOOM.leastLegible, toFit(view.clientWidth, width))));
  const tools = [
    button({ class: "quiet end", "aria-label": "Zoom out" }, () => zoomTo(scale / ZOOM.step), "−"),
    button({ class: "quiet", "aria-label": "Zoom in" }, () => zoomTo(scale * ZOOM.step), "+"),
    button(
      { class: "quiet" },
      () => zoomTo(Math.min(toFit(view.clientWidth, width), toFit(view.clientHeight, height))),
      "Fit",
    ),
  ];
  return pane("Graph", tools, view);
}

function stepBox(
  { form, step: place }: Box & { step: number },
  { path, name, caption, status }: PageStep,
): HTMLElement {
  const title = `${path}: ${STEP_STATUSES[status].words}`;
  const attributes = { class: form, id: `box-${place}`, role: "option", title, "aria-label": title };
  const content =
    form === "tile"
      ? !["success", "not_run"].includes(status) && STEP_STATUSES[status].sign
      : html("div", {}, sign(status), html("b", {}, name), html("small", {}, caption));
  return html("div", { ...attributes, "data-step": place, "data-status": status }, content);
}

function arrow({ points, label, isDashed, isTaken }: Arrow): Element {
  const at = ({ x, y }: Point) => `${x} ${y}`;
  const between = (a: Point, b: Point) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
  const [first, beforeTip, tip] = [points[0], points.at(-2), points.at(-1)] as [Point, Point, Point];
  const bends = points
    .slice(1, -1)
    .map((point, index) => `Q${at(point)} ${at(between(point, points[index + 2] ?? tip))}`);
  const degrees = (Math.atan2(tip.y - beforeTip.y, tip.x - beforeTip.x) * 180) / Math.PI;
  return svg(
    "g",
    { class: isTaken ? "arrow taken" : "arrow" },
    svg("path", { d: `M${at(first)}${bends.join("")}L${at(tip)}`, "stroke-dasharray": isDashed ? "4 3" : undefined }),
    svg("polygon", { points: "0,0 -7,3.5 -7,-3.5", transform: `translate(${at(tip)}) rotate(${degrees})` }),
    label && svg("text", { x: label.x, y: label.y }, label.text),
  );
}
