// Compiled scripts, started afresh and resumed.
import { resume, script } from "../harness/jobs.js";
import { type Reference, type Row, reference } from "../harness/row.js";
import { atMost, megabytes, pointAt, SMALL_SCRIPT, times, timesThatOf } from "../harness/targets.js";
import { DATA_FORMATS, typescriptFlow } from "../workloads/formats.js";
import { customTool, mcpOnStdio, mcpOverHttp, oneServiceCall } from "../workloads/integrations.js";
import { mixed } from "../workloads/mixed.js";
import * as uniform from "../workloads/uniform.js";

const SYNCED_APPENDS: Reference = {
  name: "synced appends",
  job: (stage, count) =>
    stage.module(`import { fdatasyncSync, openSync, writeSync } from "node:fs";
const log = openSync("log", "w");
for (let i = 0; i < ${count}; i++) { writeSync(log, "x".repeat(200) + "\\n"); fdatasyncSync(log); }`),
};

const BARE_COMMANDS: Reference = {
  name: "execFile calls",
  job: (stage, count) =>
    stage.module(`import { execFile } from "node:child_process";
for (let i = 0; i < ${count}; i++) await new Promise((done) => execFile("/bin/sh", ["-c", "echo 0"], done));`),
};

const START_UP: Reference = { name: "one call without delay", job: script(uniform.oneModelCall) };
const { ms: CALL_MS, atOnce: AT_ONCE } = uniform.SLOW_CALLS;

const THREE_STEPS = [times(1.6), megabytes(55), SMALL_SCRIPT];
const STEPS = [3, 1000, 10_000];
const ITEMS = { unit: "items", sizes: [3, 1000, 10_000] };
const DEPTHS = { unit: "levels", sizes: [1, 5, 30] };
const OUTPUTS = { unit: "MB", sizes: [0, 5, 50] };

export const SCRIPT_ROWS: Row[] = [
  { name: "transforms", sizes: STEPS, job: script(uniform.transforms), targets: { 3: THREE_STEPS, 1000: [times(4)] } },
  {
    name: "shell steps",
    sizes: [3, 100],
    job: script(uniform.commands),
    floor: BARE_COMMANDS,
    targets: { 3: THREE_STEPS, 100: [times(1.4, BARE_COMMANDS)] },
  },
  {
    name: "`file.write` steps",
    sizes: [3, 100, 1000],
    job: script(uniform.writes),
    floor: SYNCED_APPENDS,
    targets: { 1000: [times(1.7, SYNCED_APPENDS)] },
  },
  { name: "mixed steps", sizes: STEPS, job: script(mixed) },
  {
    name: "fan-out over a tool",
    ...ITEMS,
    job: script(uniform.fanOut),
    targets: { 10000: [timesThatOf(1000, 11, "ms"), megabytes(200)] },
  },
  { name: "nested calls", ...DEPTHS, job: script(uniform.deepCalls) },
  {
    name: "large output",
    ...OUTPUTS,
    job: script(uniform.largeOutput),
    targets: {
      50: [
        atMost(
          4,
          "× its size in memory",
          ({ work, size }, row) => (Number(work.mb) - Number(pointAt(0, row).work.mb)) / size,
        ),
      ],
    },
  },
  { name: "one model call", job: script(uniform.oneModelCall), targets: { 0: [times(4.5)] } },
  {
    name: `model calls of ${CALL_MS} ms, ${AT_ONCE} at once`,
    unit: "calls",
    sizes: [100],
    job: script(uniform.slowModelCalls),
    beside: [START_UP],
    targets: {
      100: [
        atMost(1.3, "× the ideal, start-up aside", (point) => {
          const ideal = (point.size / AT_ONCE) * CALL_MS;
          return (point.work.ms - reference(point, START_UP).ms) / ideal;
        }),
      ],
    },
  },
  { name: "one service call", job: script(oneServiceCall), targets: { 0: [times(2.5), SMALL_SCRIPT] } },
  { name: "one MCP call, on stdio", job: script(mcpOnStdio), targets: { 0: [times(4)] } },
  { name: "one MCP call, over HTTP", job: script(mcpOverHttp), targets: { 0: [times(4)] } },
  { name: "one tool of a runtime module", job: script(customTool) },
  ...Object.entries(DATA_FORMATS).map(([name, make]) => ({ name, sizes: [3, 15, 150], job: script(make) })),
  { name: "`*.flow.ts`", sizes: [3, 100, 1000], job: script(typescriptFlow), targets: { 3: [SMALL_SCRIPT] } },
];

export const RESUME_ROWS: Row[] = [
  { name: "transforms", sizes: STEPS, job: resume(uniform.transforms), targets: { 10000: [times(10)] } },
  { name: "mixed steps", sizes: STEPS, job: resume(mixed) },
  { name: "fan-out over a tool", ...ITEMS, job: resume(uniform.fanOut), targets: { 10000: [times(10)] } },
  { name: "nested calls", ...DEPTHS, job: resume(uniform.deepCalls) },
  { name: "large output", ...OUTPUTS, job: resume(uniform.largeOutput) },
  { name: "`*.flow.ts`", sizes: [3, 100, 1000], job: resume(typescriptFlow) },
];
