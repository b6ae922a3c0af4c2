// Keeps the figures of docs/performance.md.
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, totalmem, type } from "node:os";
import { inPackage } from "../../src/package-root.js";
import type { Effort } from "../harness/measure.js";

const PAGE = inPackage("docs", "performance.md");
const CHART = "performance.svg";
const FIGURES = /(?<=<!-- figures -->\n).*(?=<!-- \/figures -->)/s;

export const conditions = ({ fewest, most }: Effort) =>
  `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, ${Math.round(totalmem() / 2 ** 30)} GB, ${type()}, ` +
  `Node ${process.versions.node}. Medians of ${fewest} to ${most} rounds.`;

export function writePage(report: string, chart: string): void {
  const page = readFileSync(PAGE, "utf8");
  if (!FIGURES.test(page)) throw new Error(`${PAGE} has lost the markers around its figures.`);
  const image = `![wfc and its peers on chains of computing steps, as in the first table](${CHART})`;
  writeFileSync(inPackage("docs", CHART), chart);
  writeFileSync(
    PAGE,
    page.replace(FIGURES, () => `\n${image}\n\n${report}\n\n`),
  );
}
