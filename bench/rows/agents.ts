// What an agent step costs beyond the agent, with its scope checked in a large repository.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { built, SCRIPT } from "../harness/jobs.js";
import { processJob } from "../harness/process-job.js";
import { type MakeJob, type Reference, type Row, reference } from "../harness/row.js";
import type { Stage } from "../harness/stage.js";
import { atMost } from "../harness/targets.js";
import { skill, step } from "../workloads/markdown.js";
import { range } from "../workloads/workload.js";

const STEPS = 5;
const EDITED = "src/0/0.js";
const TASK = `Append to ${EDITED}.`;

function repository(stage: Stage, files: number) {
  const place = stage.place(
    Object.fromEntries(range(files).map((n) => [`src/${n % 100}/${n}.js`, `export default ${n};\n`])),
  );
  const git = (...args: string[]) => void execFileSync("git", args, { ...place, stdio: "ignore" });
  git("init");
  git("add", "--all");
  git("-c", "user.name=bench", "-c", "user.email=bench@localhost", "-c", "gc.auto=0", "commit", "--message=Start");
  return { ...place, prepare: () => git("checkout", "--", EDITED) };
}

/** Each step starts the stand-in, which adds a line to one file. */
const editing =
  (type: string, ...body: string[]): MakeJob =>
  async (stage, files) => {
    const lines = step("lines", "cli", `command: wc -l < ${EDITED}`, "parse: json", "out: number");
    const steps = [...range(STEPS).map((n) => step(`s${n}`, type, ...body)), lines];
    const { cwd, args, expect } = await built(stage, skill({ steps, output: "steps.lines" }, STEPS + 1));
    return processJob({ ...repository(stage, files), args: [join(cwd, SCRIPT), ...args.slice(1)], expect });
  };

const COMMANDS: Reference = {
  name: "the same as shell steps",
  job: editing("cli", "command: exec claude", `stdin: ${TASK}`),
};

const GIT_STATUS: Reference = {
  name: "git status",
  job: (stage, files) => processJob({ ...repository(stage, files), program: "git", args: ["status"], expect: "clean" }),
};

export const AGENT_ROWS: Row[] = [
  {
    name: `${STEPS} agent steps in a repository`,
    unit: "files",
    sizes: [10_000],
    job: editing("agent", `prompt: ${TASK}`, "allowed_paths: [src/]"),
    beside: [COMMANDS, GIT_STATUS],
    targets: {
      10000: [
        atMost(3, "× git status, for a step's own cost", (point) => {
          const ownCost = (point.work.ms - reference(point, COMMANDS).ms) / STEPS;
          return ownCost / reference(point, GIT_STATUS).ms;
        }),
      ],
    },
  },
];
