// The author's loop, with the source unchanged since the command last ran.
import { setTimeout as sleep } from "node:timers/promises";
import { inPackage } from "../src/package-root.js";
import type { Job } from "./measure.js";
import { againstNode, type Row } from "./rows.js";
import type { Stage } from "./stage.js";
import { commands, range, transforms } from "./workloads.js";

const ASK = 'step ask type=llm {\n  prompt: "Hello"\n  schema: { ok: boolean }\n}';

const fixtureFor = (count: number) =>
  JSON.stringify({ mocks: { cli: Object.fromEntries(range(count).map((index) => [`s${index}`, {}])) } });

const libraryCall = (call: string) =>
  `import * as wfc from ${JSON.stringify(inPackage("dist", "index.js"))};\nawait wfc.${call};`;

async function job(stage: Stage, files: Record<string, string>, ...args: string[]): Promise<Job> {
  const cwd = stage.folder(files);
  await sleep(20); // The cache distrusts a file that has only just been written.
  return { cwd, args };
}

const wfc = (stage: Stage, files: Record<string, string>, command: string, ...flags: string[]) =>
  job(stage, files, inPackage("dist", "wfc.cjs"), command, "skill.md", ...flags);

function rowsFor(count: number, limits: { run: number; check: number; hosted: number }): Row[] {
  const steps = `${count.toLocaleString("en")} steps`;
  const computing = { "skill.md": transforms(count) };
  const mocked = { "skill.md": commands(count), "skill.fixture.json": fixtureFor(count) };
  const library = (stage: Stage, call: string) =>
    job(stage, { ...computing, "main.mjs": libraryCall(call) }, "main.mjs");
  const jobs: [string, number, (stage: Stage) => Promise<Job>][] = [
    ["`wfc run`", limits.run, (stage) => wfc(stage, computing, "run")],
    ["`wfc dryrun`", limits.hosted, (stage) => wfc(stage, mocked, "dryrun")],
    ["`wfc test`", limits.hosted, (stage) => wfc(stage, mocked, "test")],
    [
      "`wfc assemble`",
      limits.hosted,
      (stage) => wfc(stage, { "skill.md": transforms(count, ASK) }, "assemble", "--step", "ask"),
    ],
    ["Library `check`", limits.check, (stage) => library(stage, 'check("skill.md")')],
    ["Library `run`", limits.run, (stage) => library(stage, 'run("skill.md")')],
  ];
  return jobs.map(([name, limit, make]) => [
    `${name}, ${steps}`,
    async (stage) => againstNode(stage, await make(stage), limit),
  ]);
}

/** A hosted command may cost a check and a run. */
export const AUTHORING_ROWS = [
  ...rowsFor(3, { run: 2.5, check: 4, hosted: 6.5 }),
  ...rowsFor(1000, { run: 5, check: 10, hosted: 15 }),
];
