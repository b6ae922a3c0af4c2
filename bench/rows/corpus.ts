// Workflows that others wrote for the four original tools. Each folder of the corpus is a group of rows.
import { cpSync, existsSync, readdirSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { Diagnostics } from "../../src/diagnostics/diagnostics.js";
import { inPackage } from "../../src/package-root.js";
import { buildCall, type Call, checkCall, SCRIPT, wfc } from "../harness/jobs.js";
import { sum } from "../harness/measure.js";
import { execute, processJob } from "../harness/process-job.js";
import type { Job, MakeJob, Row } from "../harness/row.js";

const CORPUS = resolve(process.env.WFC_CORPUS ?? inPackage("..", "shared", "corpus"));

/** Building every file would take minutes. */
const MOST_FILES = 3;

const CALLS: Record<string, (file: string) => Call> = {
  check: checkCall,
  build: buildCall,
  import: (file) => ({ args: wfc("import", file), expect: "```runeflow" }),
};

/** The mean time and the highest peak. */
function eachOf(jobs: Job[]): Job {
  const all = async (take: (job: Job) => Promise<number> | undefined) => {
    const values: number[] = [];
    for (const job of jobs) values.push((await take(job)) ?? Number.NaN);
    return values;
  };
  return {
    time: async () => sum(await all((job) => job.time())) / jobs.length,
    peak: async () => Math.max(...(await all((job) => job.peak?.()))),
  };
}

const overFolder =
  (folder: string, call: (file: string) => Call): MakeJob =>
  async (stage) => {
    const place = stage.place();
    cpSync(join(CORPUS, folder), place.cwd, { recursive: true });
    const { findWorkflows } = await import("../../src/frontends/discover.js");
    const largestFirst = findWorkflows(place.cwd, new Diagnostics()).toSorted(
      (a, b) => statSync(b).size - statSync(a).size,
    );
    const jobs: Job[] = [];
    for (const file of largestFirst.map((path) => relative(place.cwd, path))) {
      if (jobs.length === MOST_FILES) break;
      // Some real files have mistakes, or need a hosted service or tools of their own.
      const output = join(stage.folder(), SCRIPT);
      const builds = await execute({ ...place, args: wfc("build", file, "-o", output), expect: "" }).then(
        Boolean,
        () => false,
      );
      if (builds) jobs.push(processJob({ ...place, ...call(file) }));
    }
    if (jobs.length === 0) throw new Error(`${folder} has no workflow that builds.`);
    return eachOf(jobs);
  };

export const CORPUS_ROWS: Row[] = existsSync(CORPUS)
  ? readdirSync(CORPUS, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .flatMap(({ name: folder }) =>
        Object.entries(CALLS).map(([command, call]) => ({
          name: `\`${command}\`, ${folder}`,
          job: overFolder(folder, call),
        })),
      )
  : [];

export const CORPUS_NOTES = existsSync(CORPUS) ? [] : ["No real files were timed: `WFC_CORPUS` names no folder."];
