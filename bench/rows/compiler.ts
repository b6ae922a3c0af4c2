// `wfc check`, `wfc build` and `wfc import`, in every format.
import { build, check, cold, wfc } from "../harness/jobs.js";
import type { Reference, Row } from "../harness/row.js";
import { times, timesThatOf } from "../harness/targets.js";
import { DATA_FORMATS, typescriptChain, typescriptFlow } from "../workloads/formats.js";
import { mixed } from "../workloads/mixed.js";
import { commands, transforms } from "../workloads/uniform.js";
import type { Sized } from "../workloads/workload.js";
import { typescriptAlone, yamlAlone } from "./libraries.js";

const STEPS = [3, 1000, 10_000];
const FEWER_STEPS = [3, 100, 1000];
const FORMATS = { "mixed steps": mixed, ...DATA_FORMATS, "`*.flow.ts`": typescriptFlow };

const LIBRARIES = new Map([
  [DATA_FORMATS.flowai, yamlAlone],
  [DATA_FORMATS.relayflows, yamlAlone],
  [typescriptFlow, typescriptAlone],
]);

const checking = (name: string, make: Sized, sizes: number[]): Row => ({
  name,
  sizes,
  job: check(make),
  beside: [LIBRARIES.get(make)?.(make) ?? []].flat(),
  targets: { 3: [times(4)], 1000: [times(10)], 10000: [timesThatOf(1000, 10, "ms"), timesThatOf(1000, 10, "mb")] },
});

export const CHECK_ROWS = [
  ...Object.entries({ transforms, "shell steps": commands, "mixed steps": mixed, ...DATA_FORMATS }).map(
    ([name, make]) => checking(name, make, STEPS),
  ),
  // TypeScript refuses a function of 10,000 assignments.
  checking("`*.flow.ts` that adds to one variable", typescriptFlow, FEWER_STEPS),
  checking("`*.flow.ts` with a constant for each step", typescriptChain, FEWER_STEPS),
];

export const BUILD_ROWS = Object.entries(FORMATS).map(
  ([name, make]): Row => ({
    name,
    sizes: make === mixed ? STEPS : FEWER_STEPS,
    job: build(make),
    targets: { 3: [times(15)] },
  }),
);

function importing(name: string, make: Sized, to: string): Row {
  const floor: Reference = { name: "check", job: check(make) };
  const job = cold(make, ({ file }) => ({ args: wfc("import", file, "--to", to), expect: /\bs2\b/ }));
  return { name, sizes: FEWER_STEPS, job, floor, targets: { 3: [times(1.5, floor)], 1000: [times(1.5, floor)] } };
}

export const IMPORT_ROWS: Row[] = [
  importing("Markdown to Markdown", mixed, "runeflow"),
  ...Object.entries(DATA_FORMATS).flatMap(([format, make]) => [
    importing(`${format} to Markdown`, make, "runeflow"),
    importing(`${format} to ${format}`, make, format),
  ]),
];
