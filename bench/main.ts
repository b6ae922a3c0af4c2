// `npm run bench`: measures the rows, and prints them as Markdown.
import { Command } from "commander";
import { FULL, measure, QUICK } from "./harness/measure.js";
import type { Result } from "./harness/row.js";
import { Stage } from "./harness/stage.js";
import { chart } from "./report/chart.js";
import { conditions, writePage } from "./report/page.js";
import { faults, TABLE_HEAD, tableLines } from "./report/tables.js";
import { SECTIONS } from "./rows/index.js";
import { CHAINS } from "./rows/peers.js";

const program = new Command("npm run bench --")
  .argument("[pattern]", 'only the rows whose "Section: name" matches')
  .option("--quick", "few rounds, to see that the rows run")
  .option("--write", "put the figures in docs/performance.md")
  .parse();
const { quick, write } = program.opts<{ quick?: boolean; write?: boolean }>();
if (write && program.args.length > 0)
  program.error("--write needs every row, so it takes no pattern.", { exitCode: 2 });

const pattern = new RegExp(program.args[0] ?? "", "i");
const chosen = SECTIONS.map((section) => ({
  ...section,
  rows: section.rows.filter(({ name }) => pattern.test(`${section.title}: ${name}`)),
})).filter(({ title, rows }) => rows.length > 0 || pattern.test(title));
if (chosen.length === 0) program.error(`No row matches ${pattern}.`, { exitCode: 2 });

const effort = quick ? QUICK : FULL;
const report: string[] = [];
const found: string[] = [];
let chains: Result | undefined;

function say(...lines: string[]): void {
  report.push(...lines);
  console.log(lines.join("\n"));
}

say(conditions(effort));
for (const { title, rows, notes = [] } of chosen) {
  say("", `### ${title}`, ...notes.flatMap((note) => ["", note]));
  if (rows.length > 0) say("", TABLE_HEAD);
  for (const row of rows) {
    const stage = new Stage();
    const interrupt = () => stage.close().finally(() => process.exit(130));
    process.once("SIGINT", interrupt);
    try {
      const result = await measure(row, stage, effort);
      say(...tableLines(result));
      found.push(...faults(title, result));
      if (row === CHAINS) chains = result;
    } catch (error) {
      console.error(`${title}: ${row.name} has failed.`, error);
      process.exitCode = 1;
    } finally {
      process.off("SIGINT", interrupt);
      await stage.close();
    }
  }
}

console.log(["", "Misses and growth:", ...(found.length > 0 ? found : ["none"])].join("\n"));
if (write && chains && !process.exitCode) writePage(report.join("\n"), chart(chains));
else if (write) console.error("A row has failed, so nothing was written.");
