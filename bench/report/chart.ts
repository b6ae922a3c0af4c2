// Draws a row and the work beside it as bars. Each size has a scale of its own.
import { type Point, type Result, reference } from "../harness/row.js";
import { figure, milliseconds, sizeText } from "./tables.js";

const WIDTH = 720;
const MARGIN = 20;
const LINE = 26;
const BAR = { left: 130, longest: 370, height: 18 };

// The chart brings its own background, since a page's theme need not be the system's.
const STYLE = `
svg { --paper: #fff; --ink: #1f2328; --own: #0969da; --other: #8c959f; font: 14px system-ui, sans-serif; }
@media (prefers-color-scheme: dark) { svg { --paper: #0d1117; --ink: #e6edf3; --own: #4493f8; --other: #6e7681; } }
text { fill: var(--ink); dominant-baseline: central; }
.heading { font-weight: 600; }`;

/** Each function draws one line, given its height on the page. */
function group({ row }: Result, point: Point): ((y: number) => string)[] {
  const others = (row.beside ?? []).map((other) => ({
    name: other.name,
    ms: reference(point, other).ms,
    fill: "other",
  }));
  const bars = [{ name: "wfc", ms: point.work.ms, fill: "own" }, ...others];
  const slowest = Math.max(...bars.map(({ ms }) => ms));
  return [
    (y) => `<text class="heading" x="${MARGIN}" y="${y}">${sizeText(row, point.size)}</text>`,
    ...bars.map(({ name, ms, fill }) => (y: number) => {
      const width = Math.ceil((ms / slowest) * BAR.longest);
      const label = milliseconds(ms) + (fill === "own" ? "" : `, ${figure(ms / point.work.ms, 1)} × wfc's`);
      return [
        `<text x="${MARGIN}" y="${y}">${name}</text>`,
        `<rect x="${BAR.left}" y="${y - BAR.height / 2}" width="${width}" height="${BAR.height}" rx="2" fill="var(--${fill})"/>`,
        `<text x="${BAR.left + width + 8}" y="${y}">${label}</text>`,
      ].join("");
    }),
  ];
}

export function chart(result: Result): string {
  const title = `Time of the whole process for ${result.row.name}. Shorter is better.`;
  const parts = [`<text x="${MARGIN}" y="${LINE}">${title}</text>`];
  let y = LINE;
  for (const point of result.points) {
    y += LINE / 2;
    for (const draw of group(result, point)) {
      y += LINE;
      parts.push(draw(y));
    }
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y + LINE}" viewBox="0 0 ${WIDTH} ${y + LINE}" role="img">
<title>${title}</title>
<style>${STYLE}
</style>
<rect width="100%" height="100%" rx="6" fill="var(--paper)"/>
${parts.join("\n")}
</svg>
`;
}
