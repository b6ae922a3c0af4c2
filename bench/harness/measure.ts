import { EMPTY_NODE, type Job, type Measurement, type Result, type Row } from "./row.js";
import type { Stage } from "./stage.js";

/** A job runs for the fewest rounds, and then until it has had its time or the most rounds. */
export interface Effort {
  fewest: number;
  most: number;
  msPerJob: number;
}

export const FULL: Effort = { fewest: 3, most: 21, msPerJob: 400 };
export const QUICK: Effort = { fewest: 1, most: 3, msPerJob: 50 };

/** A row with a target is given more time, since its figure decides something. */
const TARGET_WEIGHT = 8;

interface Sample {
  job: Job;
  times: number[];
  mb?: number;
}

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

function median(values: number[]): number {
  const middle = values.toSorted((a, b) => a - b).slice((values.length - 1) >> 1, (values.length >> 1) + 1);
  return sum(middle) / middle.length;
}

const summary = ({ job, times, mb }: Sample): Measurement => ({ ms: median(times), mb, kb: job.kb });

/** Times all sizes of a row and their references in turn, so that a busy moment falls on all of them. */
export async function measure(row: Row, stage: Stage, { fewest, most, msPerJob }: Effort): Promise<Result> {
  const samples: Sample[] = [];
  // The run that finds the peak also fills the system's file cache.
  const enlist = async (job: Job) => {
    const sample = { job, times: [], mb: await job.peak?.() };
    samples.push(sample);
    return sample;
  };

  const emptyNode = await enlist(await EMPTY_NODE.job(stage, 0));
  const planned = [];
  for (const size of row.sizes ?? [0]) {
    const work = await enlist(await row.job(stage, size));
    const references = new Map([[EMPTY_NODE, emptyNode]]);
    for (const other of [row.floor ?? [], row.beside ?? []].flat())
      references.set(other, await enlist(await other.job(stage, size)));
    planned.push({ size, work, references });
  }

  const allowedMs = msPerJob * (row.targets ? TARGET_WEIGHT : 1);
  const isDue = ({ times }: Sample) => times.length < fewest || (times.length < most && sum(times) < allowedMs);
  while (samples.some(isDue)) {
    for (const { job, times } of samples.filter(isDue)) times.push(await job.time());
  }

  const points = planned.map(({ size, work, references }) => ({
    size,
    work: summary(work),
    references: new Map([...references].map(([other, sample]) => [other, summary(sample)])),
  }));
  return { row, points };
}
