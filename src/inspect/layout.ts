// Places a run's steps for its page. Each group is laid out by itself, and is then one box among its siblings.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import { field } from "../../runtime-lib/values.js";
import { exitsOf, type Link } from "../graph/links.js";
import type { Drawing, Point } from "./page-data.js";
import type { Body, StepNode } from "./tree.js";

const STEP = { width: 184, height: 46 };
const EXIT = { width: 52, height: 24 };
const GROUP = { padding: 12, heading: 34, narrowest: 220 };
const GAP = 12;
const TILE = { size: 14, gap: 3, columns: 20 };
const LABEL = { characterWidth: 7, height: 14 };
/** Beyond these, boxes and arrows are too many to follow and slow to place, so each step is a small tile. */
const MOST = { steps: 100, links: 200, repeats: 12 };

type PlaceOf = (node: StepNode) => number;

export function draw(body: Body & { kind?: string }, placeOf: PlaceOf): Drawing {
  const { children, links, kind } = body;
  const most = kind === "each" || kind === "loop" ? MOST.repeats : MOST.steps;
  if (children.length > most || links.length > MOST.links) {
    const [width, height] = [TILE.size, TILE.size];
    const tiles = children.map((node) => alone({ form: "tile", step: placeOf(node), x: 0, y: 0, width, height }));
    return grid(tiles, TILE.columns, TILE.gap);
  }
  const parts = children.map((node) => drawStep(node, placeOf));
  return links.length > 0 ? layered(body, parts) : grid(parts, 2, GAP);
}

const alone = (box: Drawing["boxes"][number]): Drawing => ({
  width: box.width,
  height: box.height,
  boxes: [box],
  arrows: [],
});

function drawStep(node: StepNode, placeOf: PlaceOf): Drawing {
  const step = placeOf(node);
  if (node.children.length === 0) return alone({ form: "step", step, x: 0, y: 0, ...STEP });
  const inside = draw(node, placeOf);
  const width = Math.max(GROUP.narrowest, inside.width + 2 * GROUP.padding);
  const group = alone({
    form: "group",
    step,
    x: 0,
    y: 0,
    width,
    height: GROUP.heading + inside.height + GROUP.padding,
  });
  include(group, inside, { x: (width - inside.width) / 2, y: GROUP.heading });
  return group;
}

function grid(parts: Drawing[], columns: number, gap: number): Drawing {
  const whole: Drawing = { width: 0, height: 0, boxes: [], arrows: [] };
  let [x, y] = [0, 0];
  for (const [index, part] of parts.entries()) {
    if (index > 0 && index % columns === 0) [x, y] = [0, whole.height + gap];
    include(whole, part, { x, y });
    whole.width = Math.max(whole.width, x + part.width);
    whole.height = Math.max(whole.height, y + part.height);
    x += part.width + gap;
  }
  return whole;
}

function layered({ children, links }: Body, steps: Drawing[]): Drawing {
  const parts = new Map(steps.map((part, index) => [String(index), part]));
  for (const name of exitsOf(links)) parts.set(name, alone({ form: "exit", name, x: 0, y: 0, ...EXIT }));

  // Both arms of a branch may lead to the same step.
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
  graph.setGraph({ nodesep: 20, ranksep: 28, edgesep: 16 });
  for (const [id, { width, height }] of parts) graph.setNode(id, { width, height });
  const edges = links.map((link, index) => {
    const edge: EdgeLabel = link.label
      ? { width: link.label.length * LABEL.characterWidth, height: LABEL.height, labelpos: "c" }
      : {};
    graph.setEdge(String(link.from), String(link.to), edge, String(index));
    return { link, edge };
  });
  layout(graph);

  const { width = 0, height = 0 } = graph.graph();
  const arrows = edges.map(({ link, edge: { points = [], x = 0, y = 0 } }) => ({
    points,
    label: link.label ? { text: link.label, x, y } : undefined,
    isDashed: link.isDashed,
    isTaken: isTaken(link, children),
  }));
  const whole: Drawing = { width, height, boxes: [], arrows };
  for (const [id, part] of parts) {
    const { x = 0, y = 0 } = graph.node(id);
    include(whole, part, { x: x - part.width / 2, y: y - part.height / 2 });
  }
  return whole;
}

function isTaken(link: Link, siblings: StepNode[]): boolean {
  const [from, to] = [link.from, link.to].map((stop) => (typeof stop === "number" ? siblings[stop] : undefined));
  if (to?.status === "not_run") return false;
  if (!from) return to?.status !== "skipped";
  if (from.kind === "branch" && link.label)
    return field(from.attempts.at(-1)?.outputs, "matched") === (link.label === "yes");
  if (from.status === "tolerated") return link.isDashed || from.outline?.otherwise === undefined;
  return !link.isDashed && (from.status === "success" || from.status === "skipped");
}

function include(whole: Drawing, part: Drawing, at: Point): void {
  const moved = <Placed extends Point>(point: Placed): Placed => ({
    ...point,
    x: Math.round(point.x + at.x),
    y: Math.round(point.y + at.y),
  });
  for (const box of part.boxes) whole.boxes.push(moved(box));
  for (const arrow of part.arrows)
    whole.arrows.push({ ...arrow, points: arrow.points.map(moved), label: arrow.label && moved(arrow.label) });
}
