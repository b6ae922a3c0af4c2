// The results as Markdown.
import { excessGrowth } from "../harness/growth.js";
import { EMPTY_NODE, type Measurement, type Point, type Result, type Row, reference } from "../harness/row.js";
import { isMet } from "../harness/targets.js";

export const figure = (value: number, digits = value < 10 ? 2 : value < 100 ? 1 : 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });

export const milliseconds = (ms: number) => `${figure(ms, ms < 10 ? 1 : 0)} ms`;

export function sizeText({ sizes, unit = "steps" }: Row, size: number): string {
  return sizes ? `${figure(size, 0)} ${size === 1 ? unit.replace(/s$/, "") : unit}` : "";
}

interface Remark {
  text: string;
  isFault: boolean;
}

/** How a point stands to its targets, and whether it grows too fast. */
function remarks({ row, points }: Result, point: Point): Remark[] {
  const targets = (row.targets?.[point.size] ?? []).map((target) => {
    const value = target.value(point, points);
    const isFault = !isMet(target, value);
    return {
      isFault,
      text: `${figure(value)} ${target.unit} (${isFault ? "misses " : ""}${target.bound} ${target.limit})`,
    };
  });
  const growths = (["ms", "mb"] as const).flatMap((what) => {
    const growth = excessGrowth(point, points, what);
    if (!growth) return [];
    return {
      isFault: true,
      text: `${what === "ms" ? "time" : "memory"} grows ${figure(growth, 1)} × as fast as the input`,
    };
  });
  return [...targets, ...growths];
}

const line = (...cells: string[]) => `| ${cells.join(" | ")} |`;

export const TABLE_HEAD = `${line("Work", "Size", "Median", "× floor", "Peak", "Targets and growth")}\n|---|--:|--:|--:|--:|---|`;

export function tableLines(result: Result): string[] {
  const { row, points } = result;
  const floor = row.floor ?? EMPTY_NODE;
  return points.flatMap((point, index) => {
    const cells = ({ ms, mb }: Measurement) => [
      milliseconds(ms),
      figure(ms / reference(point, floor).ms),
      mb ? `${figure(mb, 0)} MB` : "",
    ];
    const name = row.floor ? `${row.name} (floor: ${floor.name})` : row.name;
    const said = remarks(result, point).map(({ text, isFault }) => (isFault ? `**${text}**` : text));
    return [
      line(index === 0 ? name : "", sizeText(row, point.size), ...cells(point.work), said.join("; ")),
      ...(row.beside ?? []).map((other) => line(`↳ ${other.name}`, "", ...cells(reference(point, other)), "")),
    ];
  });
}

/** One line for each miss and each growth. */
export const faults = (section: string, result: Result): string[] =>
  result.points.flatMap((point) => {
    const where = [result.row.name, sizeText(result.row, point.size)].filter(Boolean).join(", ");
    return remarks(result, point).flatMap(({ text, isFault }) => (isFault ? `- ${section}: ${where}: ${text}` : []));
  });
