import { EMPTY_NODE, type Point, type Reference, reference, type Target } from "./row.js";

export const atMost = (limit: number, unit: string, value: Target["value"]): Target => ({
  bound: "≤",
  limit,
  unit,
  value,
});

export const times = (limit: number, floor = EMPTY_NODE) =>
  atMost(limit, `× ${floor.name}`, (point) => point.work.ms / reference(point, floor).ms);

export const megabytes = (limit: number) => atMost(limit, "MB", ({ work }) => work.mb ?? Number.NaN);

/** Holds for a script without model or MCP steps. */
export const SMALL_SCRIPT = atMost(80, "KB of script", ({ work }) => work.kb ?? Number.NaN);

export function pointAt(size: number, row: Point[]): Point {
  const found = row.find((point) => point.size === size);
  if (!found) throw new Error(`The row has no size ${size}.`);
  return found;
}

/** Against the same work at a smaller size. */
export const timesThatOf = (size: number, limit: number, what: "ms" | "mb") =>
  atMost(
    limit,
    `× the ${what === "ms" ? "time" : "memory"} of ${size.toLocaleString("en")}`,
    ({ work }, row) => (work[what] ?? Number.NaN) / (pointAt(size, row).work[what] ?? Number.NaN),
  );

export const asFastAs = (limit: number, peer: Reference): Target => ({
  bound: "≥",
  limit,
  unit: `× as fast as ${peer.name}`,
  value: (point) => reference(point, peer).ms / point.work.ms,
});

export const isMet = ({ bound, limit }: Target, value: number) => (bound === "≤" ? value <= limit : value >= limit);
