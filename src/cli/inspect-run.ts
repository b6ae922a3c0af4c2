import { statSync } from "node:fs";
import { join, sep } from "node:path";
import { Refusal } from "../../runtime-lib/errors.js";
import { OWNER_ONLY_FILE } from "../../runtime-lib/journal/disk.js";
import { journalFile, runIds } from "../../runtime-lib/journal/runs.js";
import { didYouMean } from "../../runtime-lib/nearest.js";
import { printable } from "../../runtime-lib/progress/format.js";
import { noPaint, type Paint, paintFor } from "../../runtime-lib/progress/paint.js";
import { isTerminal, STDOUT } from "../../runtime-lib/script/streams.js";
import { runJson, stepJson } from "../inspect/json.js";
import { type Run, readRun } from "../inspect/read-run.js";
import { runText, stepText } from "../inspect/text.js";
import { nameOf, type PlacedStep, walk } from "../inspect/tree.js";
import { realPath } from "../support/real-path.js";
import { UsageError } from "../support/usage-error.js";
import { EXIT, tell } from "./output.js";
import { deliver } from "./write-files.js";

type Format = "table" | "json" | "html";

export interface InspectOptions {
  runsDir: string;
  step?: string;
  format?: Format;
  output?: string;
}

const MOST_LISTED = 10;

export async function inspectRun(id: string | undefined, options: InspectOptions): Promise<number> {
  const { runsDir, output } = options;
  const run = openRun(runsDir, id ?? latestRun(runsDir));
  if (output !== undefined && isPartOfRun(output, join(runsDir, run.id)))
    throw new UsageError(`${output} is part of the run. Choose another output.`);
  const step = options.step === undefined ? undefined : findStep(run, options.step);
  const isForPerson = output === undefined && isTerminal(STDOUT);
  const format = options.format ?? (isForPerson ? "table" : /\.html?$/i.test(output ?? "") ? "html" : "json");
  const text = await render(run, step, format, output === undefined ? paintFor(isForPerson) : noPaint);
  // It holds what the journal holds, so it is as private.
  const code = deliver(text, output, OWNER_ONLY_FILE);
  if (!run.damage) return code;
  tell(`${run.damage}\nOnly what comes before is shown.`);
  return EXIT.failure;
}

function openRun(runsDir: string, id: string): Run {
  try {
    return readRun(runsDir, id);
  } catch (error) {
    throw error instanceof Refusal ? new UsageError(`${error.message} \`wfc runs\` lists the runs.`) : error;
  }
}

async function render(run: Run, step: PlacedStep | undefined, format: Format, paint: Paint): Promise<string> {
  if (format === "html") return (await import("../inspect/run-page.js")).runPage(run, step?.node);
  if (format === "json") return JSON.stringify(step ? stepJson(run, step) : runJson(run), null, 2);
  return step ? stepText(run, step.node, paint) : runText(run, paint);
}

function isPartOfRun(file: string, runFolder: string): boolean {
  const [target, folder] = [realPath(file), realPath(runFolder)];
  return target === journalFile(folder) || target.startsWith(join(folder, "values") + sep);
}

/** The run that was last written to. */
function latestRun(runsDir: string): string {
  const runs = runIds(runsDir).map((id) => ({ id, at: statSync(journalFile(join(runsDir, id))).mtimeMs }));
  const [latest] = runs.sort((a, b) => b.at - a.at);
  if (!latest) throw new UsageError(`There are no runs in ${runsDir}.`);
  return latest.id;
}

/** By its path, or by its ID where only one step has that. */
function findStep(run: Run, name: string): PlacedStep {
  const steps = [...walk(run)];
  const exact = steps.find(({ node }) => node.path === name);
  const found = exact ? [exact] : steps.filter(({ node }) => nameOf(node) === name);
  if (found.length === 1 && found[0]) return found[0];

  const paths = (found.length > 0 ? found : steps).map(({ node }) => node.path);
  const list = paths.slice(0, MOST_LISTED).join(", ") + (paths.length > MOST_LISTED ? ", …" : ".");
  const advice =
    didYouMean(name, [...paths, ...steps.map(({ node }) => nameOf(node))]) ||
    (paths.length > 0 ? ` It has ${list}` : "");
  throw new UsageError(
    printable(
      found.length > 0
        ? `Several steps are named ${name}. Give a path: ${list}`
        : `The run ${run.id} has no step ${name}.${advice}`,
    ),
  );
}
